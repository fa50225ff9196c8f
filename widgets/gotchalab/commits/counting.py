"""The exact number of valid orders, within a budget of time and memory, and uniform samples of them."""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from random import Random

from gotchalab.commits.graph import Graph, Side, interleavings, members
from gotchalab.commits.sweep import sweep
from gotchalab.words import rounded

_MOST_BYTES = 250 * 2**20  # for each of the two directions
_MOST_REMEMBERED = 50_000
_TURN, _QUIET_SECONDS = 0.02, 2


class TooWide(ValueError):  # noqa: N818 - the name is public
    """Counting ran out of time or memory.

    Attributes:
        lower: The true count is certainly at least this.
        upper: And certainly at most this.
    """

    lower: int
    upper: int


class _OverBudgetError(Exception):
    pass


class OrderCounter:
    """Counts and samples any set of a graph's commits that is left when some have been placed."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._known: dict[int, int] = {}
        self._started = self._deadline = self._next_report = 0.0

    def count(self, commits: int, seconds: float) -> int:
        with self._budget(seconds, commits):
            return self._count(commits)

    def sample(self, random: Random, seconds: float) -> list[int]:
        """Return a uniform order: each next commit is picked in proportion to the orders that follow it."""
        graph = self._graph
        order = [0] * graph.everything.bit_count()
        tasks = [(graph.everything, list(range(len(order))))]  # commits, and the places that they are to fill
        with self._budget(seconds, graph.everything):
            while tasks:
                commits, places = tasks.pop()
                self._check()
                if len(parts := graph.unrelated_parts(commits)) > 1:
                    random.shuffle(places)
                elif len(parts := graph.stages(commits)) < 2:
                    if commits.bit_count() < 2:
                        for commit in members(commits):
                            order[places[0]] = commit
                        continue
                    first = 1 << self._first(commits, random)
                    parts = [first, commits ^ first]
                for part in reversed(parts):
                    tasks.append((part, sorted(places.pop() for _ in range(part.bit_count()))))
        return order

    def _first(self, commits: int, random: Random) -> int:
        pick = random.randrange(self._count(commits))
        *others, last = self._graph.ready(commits)
        for commit in others:
            if (pick := pick - self._count(commits ^ 1 << commit)) < 0:
                return commit
        return last

    def _count(self, commits: int) -> int:
        if commits not in self._known:
            if len(self._known) > _MOST_REMEMBERED:
                self._known.clear()
            ways, primes = self._split(commits)
            self._known[commits] = ways * math.prod(map(self._count_prime, primes))
        return self._known[commits]

    def _split(self, commits: int) -> tuple[int, list[int]]:
        """Return the number of ways to merge the parts' orders, and the prime parts: those that split no further."""
        graph, ways, primes, left = self._graph, 1, [], [commits]
        while left:
            part = left.pop()
            if len(parts := graph.unrelated_parts(part)) > 1:
                ways *= interleavings(map(int.bit_count, parts))
            elif graph.is_tree(part) or len(parts := graph.stages(part)) == 1:
                primes.append(part)
                continue
            left += [part for part in parts if part.bit_count() > 1]
        return ways, primes

    def _count_prime(self, prime: int) -> int:
        """Count a prime part. One direction can be a hundred times quicker than the other, so they take turns."""
        before, after = self._graph.before, self._graph.after
        racers = [sweep(prime, before, after), sweep(prime, after, before)]
        while prime not in self._known:
            if not racers:
                raise _OverBudgetError("memory")
            racer, turn_ends = racers.pop(0), time.monotonic() + _TURN
            try:
                while next(racer) < _MOST_BYTES:
                    if time.monotonic() > turn_ends:
                        racers.append(racer)
                        break
            except StopIteration as finish:
                self._known[prime] = finish.value
            else:
                self._check()
        return self._known[prime]

    def _check(self) -> None:
        now = time.monotonic()
        if now > self._deadline:
            raise _OverBudgetError("time")
        if now > self._next_report:
            self._next_report = now + 1
            spent, budget = now - self._started, self._deadline - self._started
            print(f"\rCounting: {spent:.0f} of at most {budget:.0f} s", end="", file=sys.stderr, flush=True)

    @contextmanager
    def _budget(self, seconds: float, commits: int) -> Iterator[None]:
        if not isinstance(seconds, Real) or not seconds > 0:
            raise ValueError(f"seconds must be a number above 0, not {seconds!r}.")
        self._started = time.monotonic()
        self._deadline, self._next_report = self._started + seconds, self._started + _QUIET_SECONDS
        try:
            yield
        except _OverBudgetError as spent:
            raise self._too_wide(commits, str(spent)) from None
        finally:
            if self._next_report > self._started + _QUIET_SECONDS:
                print("\r" + " " * 40 + "\r", end="", file=sys.stderr, flush=True)

    def _too_wide(self, commits: int, lacking: str) -> TooWide:
        ways, primes = self._split(commits)
        lower = upper = ways
        for prime in primes:
            sides = (self._graph.before, self._graph.after)
            lower *= self._known.get(prime) or max(_at_least(prime, side) for side in sides)
            upper *= self._known.get(prime) or min(_at_most(prime, side) for side in sides)
        longer = ", or allow more seconds" if lacking == "time" else ""
        error = TooWide(
            f"This ran out of {lacking}: there are from {rounded(lower)} to {rounded(upper)} orders, and "
            f"{max(map(int.bit_count, primes), default=0):,} commits are tangled, so take fewer commits{longer}."
        )
        error.lower, error.upper = lower, upper
        return error


def _at_least(commits: int, side: Side) -> int:
    """The hook formula: exact for a forest, and never too high for any other graph."""
    hooks = math.prod((side.all[commit] & commits).bit_count() + 1 for commit in members(commits))
    return -(-math.factorial(commits.bit_count()) // hooks)


def _at_most(commits: int, side: Side) -> int:
    """Keep one arrow for each commit. What is left is a forest, whose count is exact, and no smaller."""
    depth = {commit: (side.all[commit] & commits).bit_count() for commit in members(commits)}
    hooks = dict.fromkeys(depth, 1)
    for commit in sorted(depth, key=depth.__getitem__, reverse=True):
        if depth[commit]:
            hooks[max(members(side.near[commit] & commits), key=depth.__getitem__)] += hooks[commit]
    return math.factorial(len(depth)) // math.prod(hooks.values())
