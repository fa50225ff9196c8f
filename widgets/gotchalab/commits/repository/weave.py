"""Every line that a file has had, in one list, with the commits that added and removed it: a weave, as in SCCS.

A line keeps its place in the weave however the edits above it shift its number. So the weave says which edits are
near each other, and where a patch belongs once any others have been applied.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from gotchalab.commits.repository.reading import PathChange, Repository

CONTEXT = 3  # the unchanged lines that a patch shows, and needs, on each side

_HEADER = re.compile(rb"^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@.*\n", re.MULTILINE)
_TEXT_MODES = ("100644", "100755")


@dataclass(eq=False)
class Hunk:
    """One stretch of a patch. `numbers` are those of the changed lines, in the file as its commit leaves it."""

    commit: int
    lines: list["FileLine"] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class FileLine:
    text: bytes
    added_by: Hunk | None = None
    removed_by: Hunk | None = None

    def exists_after(self, commits: Container[int]) -> bool:
        added = not self.added_by or self.added_by.commit in commits
        return added and not (self.removed_by and self.removed_by.commit in commits)


class Weave:
    """One text file, through a run of commits that only edit its lines."""

    def __init__(self, start: bytes, patches: dict[int, bytes]) -> None:
        self._patches = patches
        self._lines = [FileLine(text) for text in start.removesuffix(b"\n").split(b"\n")] if start else []
        self._hunks = {commit: self._weave_in(commit, patch) for commit, patch in patches.items()}
        self._place = {line: i for i, line in enumerate(self._lines)}
        self._times = Counter(line.text for line in self._lines)

    def _weave_in(self, commit: int, patch: bytes) -> list[Hunk]:
        rest, self._lines = iter(self._lines), []

        def next_line() -> FileLine:
            while (line := next(rest)).removed_by:
                self._lines.append(line)
            self._lines.append(line)
            return line

        hunks, passed = [], 0
        for header, body in zip(_HEADER.finditer(patch), _HEADER.split(patch)[5::5], strict=True):
            hunks.append(hunk := Hunk(commit))
            for _ in range(int(header[1]) - 1 - passed):
                next_line()
            passed, number = (
                max(int(header[1]) - 1, 0) + int((header[2] or b",1")[1:]),
                max(int(header[3]), 1),
            )
            for sign, text in re.findall(rb"(?m)^([-+ ])(.*)", body):
                if sign == b"+":
                    self._lines.append(FileLine(text, added_by=hunk))
                elif sign == b"-":
                    next_line().removed_by = hunk
                else:
                    next_line()
                hunk.lines.append(self._lines[-1])
                if sign != b" ":
                    hunk.numbers.append(number)
                if sign != b"-":
                    number += 1
        self._lines += rest
        return hunks

    def close_pairs(self) -> Iterator[tuple[Hunk, Hunk]]:
        """Yield the hunks of two commits, the earlier first, where one changes a line in the other's reach."""
        for hunk in (hunk for hunks in self._hunks.values() for hunk in hunks):
            changed = [self._place[line] for line in hunk.lines if hunk in (line.added_by, line.removed_by)]
            start, end = self._reach(hunk, changed[0], -1), self._reach(hunk, changed[-1], 1)
            for line in self._lines[start : end + 1]:
                for other in (line.added_by, line.removed_by):
                    if other and other.commit != hunk.commit:
                        yield (other, hunk) if other.commit < hunk.commit else (hunk, other)

    def _reach(self, hunk: Hunk, place: int, step: int) -> int:
        """Walk past a patch's context, and on to a line that is like no other, by which a merge finds its place."""
        seen, is_anchored, earlier = 0, False, range(hunk.commit)
        while (seen < CONTEXT or not is_anchored) and 0 <= place + step < len(self._lines):
            place += step
            if (line := self._lines[place]).exists_after(earlier):
                seen += 1
                is_anchored |= self._times[line.text] == 1
        return place

    def renumbered(self, commit: int, applied: Container[int]) -> bytes:
        """Return a commit's patch for the file as the `applied` commits leave it.

        With its old numbers, git would take the nearest lines that look right, and they may be the wrong ones.
        """
        numbers = list(accumulate((line.exists_after(applied) for line in self._lines), initial=1))
        hunks = iter(self._hunks[commit])

        def moved(header: re.Match[bytes]) -> bytes:
            old, new = int(header[1]), int(header[3])
            shift = numbers[self._place[next(hunks).lines[0]]] - old
            if not old or not new:  # an empty file
                return header[0]
            return b"@@ -%d%s +%d%s @@\n" % (
                old + shift,
                header[2] or b"",
                max(new + shift, 1),
                header[4] or b"",
            )

        return _HEADER.sub(moved, self._patches[commit])


def weaves(repository: Repository, changes: Sequence[Sequence[PathChange]]) -> dict[tuple[int, bytes], Weave]:
    """Weave each run of two or more edits to a text file, and return the weaves by commit and path.

    Any other change ends the run: a new, deleted or binary file, a link, a submodule or a new mode.
    """
    runs: list[dict[int, PathChange]] = []
    current: dict[bytes, dict[int, PathChange]] = {}
    for commit, touched in enumerate(changes):
        for change in touched:
            if change.old.mode == change.new.mode in _TEXT_MODES and _HEADER.search(change.patch):
                run = current.setdefault(change.path, {})
                run[commit] = change
                if len(run) == 2:
                    runs.append(run)
            else:
                current.pop(change.path, None)
    starts = repository.contents([run[min(run)].old.id for run in runs])
    found: dict[tuple[int, bytes], Weave] = {}
    for run, start in zip(runs, starts, strict=True):
        weave = Weave(start, {commit: change.patch for commit, change in run.items()})
        found |= {(commit, change.path): weave for commit, change in run.items()}
    return found
