"""One run on rented machines, stretch by stretch. All times are minutes."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

Kind = Literal["start-up", "training", "redone", "saving", "idle", "preempted"]


class Stretch(NamedTuple):
    """`done` is how much of the training is in hand at its end."""

    kind: Kind
    minutes: float
    done: float


def stretches(
    training: float,
    start_up: float,
    *,
    every: float = math.inf,
    save: float = 0,
    idle: float = 0,
    lifetimes: Iterable[float] = (),
) -> Iterator[Stretch]:
    """Each machine is taken away after its lifetime. Once `lifetimes` runs out, the next one lasts."""
    saved = furthest = 0.0
    for left in chain(lifetimes, [math.inf]):
        yield Stretch("start-up", min(start_up, left), saved)
        left -= start_up
        while left > 0:
            done = min(saved + every, training, saved + left)
            if (again := min(done, furthest)) > saved:
                yield Stretch("redone", again - saved, again)
            if done > furthest:
                yield Stretch("training", done - furthest, done)
            if done == training:
                yield Stretch("idle", idle, done)
                return
            left, furthest = left - every, max(furthest, done)
            if left > 0:
                yield Stretch("saving", min(save, left), done)
            left -= save
            if left > 0:  # a checkpoint counts only once it is whole
                saved = done
        yield Stretch("preempted", 0, saved)


def bill(run: Iterable[Stretch], price: float) -> float:
    return price * sum(stretch.minutes for stretch in run) / 60
