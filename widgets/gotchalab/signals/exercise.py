"""The signalling lesson's exercise: a safe plan with weak signals alone."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

from gotchalab.practice import Exercise, Miss, Mistake
from gotchalab.practice.judging import shown
from gotchalab.practice.source import edited
from gotchalab.signals.judging import safety

_STUB = """\
def plan(puts):
    has_signal = [False] * (puts - 1) + [True]
    wait_for = 1
    return has_signal, wait_for
"""
_ALL = edited(_STUB, "[False] * (puts - 1) + [True]", "[True] * puts")


def _judge(plan: Callable[..., Any], puts: int) -> None:
    match got := plan(puts):
        case [[*has_signal], Integral() as wait_for] if len(has_signal) == puts and all(
            flag in (True, False) for flag in has_signal
        ):
            signals = ["weak" if flag else "none" for flag in has_signal]
        case _:
            raise Miss(
                f"it returns a list of {puts} `True` or `False`, and a whole number",
                f"it returned {shown(got)}",
            )
    expected = "the receiver reads once every put has landed"
    if int(wait_for) < 1:
        raise Miss(expected, f"with {shown(got)}, it reads at once")
    if int(wait_for) > signals.count("weak"):
        raise Miss(expected, f"with {shown(got)}, it waits for ever")
    if example := safety(signals, wait_for=int(wait_for)).example:
        raise Miss(expected, f"with {shown(got)}, it reads too soon if put {example[-1]} lands last")


weak_only = Exercise(
    key="signals/weak-only",
    title="A safe plan with weak signals",
    goal="Only weak signals exist here. The plan should be safe in every arrival order.",
    stub=_STUB,
    solution=edited(_ALL, "= 1", "= puts"),
    judge=_judge,
    examples=[(2,), (1,)],
    generate=lambda random, size: (random.randint(2, 2 * size),),
    hints=[
        "Any put can be the last to land. What tells the receiver about a put that carries no signal?",
        "The counter does not say which signals have come, only how many.",
        "Give every put a signal, and wait for as many as there are puts.",
    ],
    mistakes=[
        Mistake(_ALL, "Now the first put to land sets off the read. Wait for all of their signals."),
        Mistake(
            edited(_STUB, "= 1", "= puts"), "Only one put carries a signal, so the counter never gets past 1."
        ),
        Mistake(
            edited(_ALL, "= 1", "= puts - 1"), "That is one short: the last put to land is not waited for."
        ),
        Mistake(
            edited(
                edited(_STUB, "[False] * (puts - 1) + [True]", "[i in (0, puts - 1) for i in range(puts)]"),
                "= 1",
                "= sum(has_signal)",
            ),
            "The first and the last put do not fence the others in. One from the middle can land after both.",
        ),
    ],
    moral="A count needs no order. It costs one signal for each put, where a strong signal costs one in all.",
)
