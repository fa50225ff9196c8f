"""How far an order is from being valid, and how far from a reference."""

from collections.abc import Sequence
from dataclasses import dataclass

from gotchalab.commits.graph import Graph
from gotchalab.words import counted


@dataclass(frozen=True)
class Score:
    """How far an order is from being valid, and from the reference.

    Attributes:
        valid: Whether it respects every edge.
        moves: The fewest commits to move to make it valid.
        violated_pairs: The pairs that are the wrong way round, whether one needs the other directly or not.
        edit_distance: Levenshtein distance from the reference, from 0 to 1, or None with no reference.
    """

    valid: bool
    moves: int
    violated_pairs: int
    edit_distance: float | None

    def __repr__(self) -> str:
        faults = f"{counted(self.violated_pairs, 'pair')} the wrong way round"
        distance = (
            ""
            if self.edit_distance is None
            else f" Edit distance from the reference: {self.edit_distance:.2f}."
        )
        return (
            "Valid." if self.valid else f"Not valid: {faults}, and {counted(self.moves, 'commit')} to move."
        ) + distance


def score(graph: Graph, order: Sequence[int], reference: Sequence[int] | None) -> Score:
    late, placed = [], 0  # for each commit: those that it needs, and that come after it
    for commit in order:
        late.append(graph.before.all[commit] & ~placed)
        placed |= 1 << commit
    pairs = sum(map(int.bit_count, late))
    distance = None if reference is None else _edits(order, reference) / max(len(order), 1)
    # The commits that stay form an antichain of the violated pairs, so by Dilworth the rest are a matching.
    return Score(not pairs, _largest_matching(late), pairs, distance)


def _largest_matching(rows: Sequence[int]) -> int:
    """Return how many rows can each get a column of their own. A row's bits are the columns that it accepts.

    A row with no free column takes another's, which then looks again: a search for an augmenting path.
    """
    owner: dict[int, int] = {}
    taken, waiting = 0, list(rows)
    while True:
        seen, unmatched = 0, []
        for start in waiting:
            path, columns = [start], list[int]()
            while path and (not columns or columns[-1] in owner):
                if unseen := path[-1] & ~seen:
                    column = (unseen & ~taken or unseen).bit_length() - 1
                    seen |= 1 << column
                    columns.append(column)
                    path.append(owner.get(column, 0))
                else:
                    del path[-1], columns[-1:]
            if path:
                owner.update(zip(columns, path, strict=False))
                taken |= 1 << columns[-1]
            else:
                unmatched.append(start)
        if len(unmatched) == len(waiting):
            return len(owner)
        waiting = unmatched


def _edits(order: Sequence[int], reference: Sequence[int]) -> int:
    """Return the Levenshtein distance between two orders of the same commits, by Myers's bit-vector method.

    Neighbours in the usual table differ by at most 1, so a column is two sets of bits: where it rises and falls.
    """
    place = {commit: i for i, commit in enumerate(reference)}
    column = (1 << len(reference)) - 1
    rises, falls = column, 0
    for commit in order:
        match = 1 << place[commit]
        same_as_diagonal = ((match & rises) + rises) ^ rises | match | falls
        grew = (falls | ~(same_as_diagonal | rises)) << 1 | 1
        shrank = (same_as_diagonal & rises) << 1
        rises, falls = (shrank | ~(same_as_diagonal | grew)) & column, same_as_diagonal & grew & column
    return len(order) + rises.bit_count() - falls.bit_count()
