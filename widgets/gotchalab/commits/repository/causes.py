"""Which commits of a line must keep their order, and the files or lines that cause it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gotchalab.commits.naming import printable
from gotchalab.commits.repository.reading import PathChange
from gotchalab.commits.repository.weave import Weave

Weaves = Mapping[tuple[int, bytes], Weave]


class TouchedLines(NamedTuple):
    """A path, with the first and last of the lines that the later commit changes there, unless it is the whole file."""

    path: str
    lines: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.path}:{'-'.join(map(str, dict.fromkeys(self.lines)))}" if self.lines else self.path


def causes(
    changes: Sequence[Sequence[PathChange]], weaves: Weaves
) -> dict[tuple[int, int], list[TouchedLines]]:
    """Return each edge's causes. Commits that share a path keep their order, unless a weave shows them apart."""
    found: dict[tuple[int, int], set[TouchedLines]] = defaultdict(set)
    for earlier, later, path in _shared_paths(changes, weaves):
        found[earlier, later].add(TouchedLines(printable(path)))
    for weave, path in {weave: path for (_, path), weave in weaves.items()}.items():
        for first, second in set(weave.close_pairs()):
            found[first.commit, second.commit].add(
                TouchedLines(printable(path), (second.numbers[0], second.numbers[-1]))
            )
    return {edge: sorted(found[edge]) for edge in found}


def _shared_paths(
    changes: Sequence[Sequence[PathChange]], weaves: Weaves
) -> Iterator[tuple[int, int, bytes]]:
    """A commit follows the last to touch each of its paths. A file and a folder of one name count as one path.

    The edits of one weave count as one touch: each follows what came before them all.
    """
    last: dict[bytes, list[int]] = {}
    inside: dict[bytes, set[int]] = defaultdict(set)
    before_weave: dict[Weave, set[int]] = {}
    for commit, touched in enumerate(changes):
        for path, *_ in touched:
            parts, weave = path.split(b"/"), weaves.get((commit, path))
            folders = [b"/".join(parts[:depth]) for depth in range(1, len(parts))]
            if weave in before_weave:
                earlier = before_weave[weave]
                last[path].append(commit)
            else:
                earlier = inside.pop(path, set()).union(*(last.get(name, ()) for name in (path, *folders)))
                last[path] = [commit]
                if weave:
                    before_weave[weave] = earlier
            yield from ((other, commit, path) for other in earlier - {commit})
            for folder in folders:
                inside[folder].add(commit)
