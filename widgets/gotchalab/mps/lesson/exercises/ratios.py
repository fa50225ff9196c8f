"""Exercise 3: a valid pair of ratios that fails before memory is full."""

from collections.abc import Callable
from numbers import Real
from random import Random
from typing import Any

from gotchalab.mps import allocator, machines
from gotchalab.practice import Exercise, Miss, Mistake
from gotchalab.practice.judging import shown
from gotchalab.practice.source import edited
from gotchalab.words import code

_STUB = """\
def ratios(memory, working_set, spare):
    high = 0.0
    low = 1.4
    return high, low
"""
_ROOM = "(memory - spare) / working_set"
_LEEWAY = 0.95


def _pair(high: str, low: str) -> str:
    return edited(edited(_STUB, "0.0", high), "low = 1.4", f"low = {low}")


def _judge(ratios: Callable[..., Any], memory: int, working_set: float, spare: int) -> None:
    got = ratios(memory, working_set, spare)
    if (
        not isinstance(got, tuple | list)
        or len(got) != 2
        or not all(isinstance(ratio, Real) for ratio in got)
    ):
        raise Miss("it returns two numbers, `high, low`", f"it returned {shown(got)}")
    if refusal := allocator.refusal(*got):
        which = " ".join(refusal.split()[:-1])
        raise Miss(
            "PyTorch accepts the pair", f"it would raise {code(which)}, with a high ratio of {got[0]:.2f}"
        )
    limit, room = allocator.limit(working_set, got[0]), memory - spare
    if not _LEEWAY * room <= limit <= room + 1e-6:
        happened = f"the limit is {limit:.2f} GiB" if got[0] else "there is no limit at all"
        raise Miss(f"the limit is {room} GiB, or just under", happened)


def _a_mac(random: Random, _size: int) -> tuple[int, float, int]:
    mac = random.choice(machines.macs())
    return mac.memory_gb, round(mac.working_set, 2), random.randint(2, mac.memory_gb * 5 // 8)


choose_ratios = Exercise(
    key="mps/choose-ratios",
    title="Choose a pair of ratios",
    stub=_STUB,
    solution=_pair(_ROOM, "0.8 * high"),
    judge=_judge,
    examples=[(24, 16, 4), (24, 16, 12)],
    generate=_a_mac,
    tries=60,
    describe=lambda memory, working_set, spare: f"`{memory=}, {working_set=}, {spare=}`",
    hints=[
        "The limit should come to `memory - spare`. What is the limit, in terms of `high`?",
        "`high * working_set == memory - spare`. Solve that for `high`.",
        "`low` may not be above `high`, however small `high` gets. Make it a fraction of `high`.",
    ],
    mistakes=[
        Mistake(
            _pair(_ROOM, "1.4"), "The high ratio is right. But the low one may not be above it, and 1.4 is."
        ),
        Mistake(
            _pair(_ROOM, "0.8"),
            "0.8 suits a high ratio of 1.0. With a lower high ratio, it must come down too.",
        ),
        Mistake(
            _pair("(memory - spare) / memory", "0.8 * high"),
            "The ratio multiplies the working set, not the memory.",
        ),
        Mistake(
            _pair("1.0", "0.8"),
            "That is valid, and a good default. But it stops at the working set, whatever `spare` is.",
        ),
    ],
    moral="The job now fails with an error while the Mac still has memory to spare, and you can catch an error.",
)
