"""The fine-tuning lesson's exercise: the minutes on the bill after one preemption."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

from gotchalab.finetune.lesson.timeline import stretches
from gotchalab.practice import Exercise, Mistake, expect
from gotchalab.practice.source import edited

_STUB = """\
def billed_minutes(training, start_up, preempted_after, every):
    return start_up + training
"""
_SOLVED = """\
def billed_minutes(training, start_up, preempted_after, every):
    lost = preempted_after % every if every else preempted_after
    return 2 * start_up + training + lost
"""


def _judge(
    billed_minutes: Callable[..., Any], training: int, start_up: int, after: int, every: int | None
) -> None:
    run = stretches(training, start_up, every=every or math.inf, lifetimes=[start_up + after])
    expect(billed_minutes(training, start_up, after, every), round(sum(stretch.minutes for stretch in run)))


def _a_run(random: Random, size: int) -> tuple[int, int, int, int | None]:
    """Never preempted at the very moment of a checkpoint, where both answers are fair."""
    after = 10 * random.randint(0, 3 * size) + random.randint(1, 9)
    return (
        after + random.randint(1, 40 * size),
        random.randint(1, 20),
        after,
        random.choice([10, 20, 30, 60, None]),
    )


billed = Exercise(
    key="finetune/billed",
    title="The minutes on the bill",
    goal="This job is preempted once, after `preempted_after` minutes of training. It saves at each multiple of "
    "`every`, or never if that is `None`. The function should return all the minutes that you pay for.",
    stub=_STUB,
    solution=_SOLVED,
    judge=_judge,
    examples=[(60, 5, 27, 10), (60, 5, 27, None)],
    generate=_a_run,
    hints=[
        "Two things are added: the second machine's start-up, and the work that must be redone.",
        "Saving every 10 minutes and preempted after 27, you go back to minute 20. `27 % 10` is the 7 that you lose.",
        "With no checkpoint, all of `preempted_after` is lost.",
    ],
    mistakes=[
        Mistake(edited(_SOLVED, "2 * ", ""), "The second machine must start up too, and you pay for that."),
        Mistake(
            edited(_SOLVED, "preempted_after % every if", "every if"),
            "A whole interval is the worst case. You lose only the minutes since the last checkpoint.",
        ),
        Mistake(
            edited(_SOLVED, "preempted_after % every if every else ", ""),
            "That goes back to the very start. A checkpoint keeps the work before it.",
        ),
        Mistake(
            edited(_SOLVED, " if every else preempted_after", ""),
            "`every` can be `None`. Then nothing was saved, and all the work so far is lost.",
        ),
    ],
    moral="Checkpoints put a ceiling on the lost work. The second start-up stays, however often you save.",
)
