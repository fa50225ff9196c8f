"""The small graphs on which the checks try a learner's function."""

from itertools import combinations
from random import Random
from string import ascii_uppercase

Edges = list[tuple[str, str]]


def random_graph(random: Random, size: int) -> tuple[list[str], Edges]:
    """The alphabet's order is often not a valid one, so that it cannot be relied on."""
    hidden = random.sample(ascii_uppercase[:size], size)
    pairs = list(combinations(hidden, 2))
    return sorted(hidden), random.sample(pairs, random.randint(0, min(size, len(pairs))))


def edges_of(words: str) -> Edges:
    return [(word[0], word[1]) for word in words.split()]
