"""Counting the orders of a connected graph, by placing one commit at a time and merging equal states.

Two things keep the states few. Twigs are taken off first. And the plain runs of commits that lead to one
junction are pooled: once they have begun, all that matters is how many of their commits are left.
"""

import math
from collections.abc import Generator
from typing import NamedTuple

from gotchalab.commits.graph import Side, members
from gotchalab.commits.twigs import CERTAIN, Chance, prune

_STATE_BYTES, _TERM_BYTES = 400, 48


class Junction(NamedTuple):
    """A commit where arrows meet or part.

    A state is one integer. It has a bit for each junction that is placed, and a counter for each one's pool.
    """

    twigs: Chance
    needs: int  # junctions
    wakes: int
    pool: int  # where its counter starts
    runs: list[tuple[int, int]]  # for each run that starts here: the pool that it joins, and its length


def sweep(commits: int, down: Side, up: Side) -> Generator[int, None, int]:
    """Count the orders of connected commits. Either side may be `down`.

    After each step it yields a guess at the bytes in use, so that the caller can stop it.
    """
    core = dict.fromkeys(members(commits), CERTAIN)
    for _ in prune(core, down, up):
        yield 0
    width = len(core).bit_length()
    junctions, full = _junctions(core, down, up, width), (1 << width) - 1
    # For each state: the chance that it is in order before t, and the junctions that may be able to move.
    layer = {0: (CERTAIN, sum(1 << i for i, junction in enumerate(junctions) if not junction.needs))}
    for _ in core:
        arrivals: dict[int, tuple[int, int, list[list[int]]]] = {}
        for state, (chance, awake) in layer.items():
            for i in members(awake):
                twigs, needs, wakes, pool, runs = junctions[i]
                moved, still_awake = chance, awake
                if state >> pool & full:
                    after = state - (1 << pool)
                elif needs & ~state:
                    continue
                else:
                    after, still_awake, ways = state | 1 << i, awake ^ 1 << i | wakes, 1
                    for joined, length in runs:
                        after += length << joined
                        ways *= math.comb(after >> joined & full, length)
                    moved = chance.times(twigs) if twigs.size else chance
                    if ways > 1:
                        moved = Chance(moved.size, [term * ways for term in moved.terms])
                if after in arrivals:
                    arrivals[after][2].append(moved.terms)
                else:
                    arrivals[after] = moved.size, still_awake, [moved.terms]
            yield (len(layer) + len(arrivals)) * (
                _STATE_BYTES + 2 * len(chance.terms) * (_TERM_BYTES + chance.size)
            )
        layer = {
            state: (Chance(size, list(map(sum, zip(*cases, strict=True)))).earlier(), awake)
            for state, (size, awake, cases) in arrivals.items()
        }
    ((chance, _),) = layer.values()
    return sum(chance.terms)


def _junctions(core: dict[int, Chance], down: Side, up: Side, width: int) -> list[Junction]:
    """Every commit of the core but those with one arrow in, one arrow out and no twigs."""
    commits = sum(1 << commit for commit in core)

    def is_plain(commit: int) -> bool:
        return not core[commit].size and all(
            (side.near[commit] & commits).bit_count() == 1 for side in (down, up)
        )

    number = {commit: i for i, commit in enumerate(commit for commit in core if not is_plain(commit))}
    pools = [len(number) + width * i for i in number.values()]
    needs, wakes = [0] * len(number), [0] * len(number)
    runs: list[list[tuple[int, int]]] = [[] for _ in number]
    for start, i in number.items():
        for end in members(up.near[start] & commits):
            length = 0
            while end not in number:
                (end,), length = members(up.near[end] & commits), length + 1
            needs[number[end]] |= 1 << i
            wakes[i] |= 1 << number[end]
            if length:
                runs[i].append((pools[number[end]], length))
    return list(map(Junction, map(core.__getitem__, number), needs, wakes, pools, runs))
