"""What a repository says about some commits: their parents, the paths that they touch, and their patches."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gotchalab.commits.repository.git import GitError, git

_DIFF = (
    "diff-tree",
    "--root",
    "-r",
    "--no-renames",
    "--ignore-submodules=none",
    "--diff-merges=first-parent",
)


class TreeEntry(NamedTuple):
    mode: str  # all zeros where there is no such path
    id: str


class PathChange(NamedTuple):
    path: bytes
    old: TreeEntry
    new: TreeEntry


@dataclass(frozen=True)
class Repository:
    folder: Path
    ignore: tuple[str, ...]

    def parents(self, rev: str, last: int, first_only: bool) -> dict[str, list[str]]:
        """Return the parents of each of the last commits, the oldest commit first."""
        try:
            shallow = self.folder / os.fsdecode(
                git(self.folder, "rev-parse", "--git-path", "shallow").strip()
            )
        except GitError as error:
            raise ValueError(
                f"{self.folder} is not a git repository that can be read ({error}) Check the path."
            ) from None
        order = "--first-parent" if first_only else "--date-order"
        try:
            lines = git(
                self.folder,
                "rev-list",
                order,
                "--parents",
                f"-n{last}",
                "--end-of-options",
                *rev.split(),
                "--",
            )
        except GitError as error:
            advice = (
                "Make a commit first."
                if rev == "HEAD"
                else "Give a branch, a hash or a range such as main..topic."
            )
            raise ValueError(f"The revision {rev!r} names no commits here ({error}) {advice}") from None
        found = {commit: rest for commit, *rest in map(str.split, reversed(lines.decode().splitlines()))}
        if not found:
            raise ValueError(
                f"The range {rev!r} holds no commits: put the older revision first, "
                "or for a merged branch use MERGE^1..MERGE^2."
            )
        if shallow.exists() and (cut := found.keys() & shallow.read_text().split()):
            raise ValueError(
                f"This is a shallow clone, cut off at {min(cut)[:7]}, which would seem to touch every file: "
                "run `git fetch --unshallow`, or take fewer commits."
            )
        return found

    def changes(self, commits: Sequence[str]) -> dict[str, list[PathChange]]:
        options = ("--stdin", "--always", "--raw", "-z", "--no-abbrev", "--encoding=UTF-8", "--format=%H")
        feed = "".join(f"{commit}\n" for commit in commits).encode()
        fields = iter(git(self.folder, *_DIFF, *options, *self._paths(), feed=feed).split(b"\0"))
        found: dict[str, list[PathChange]] = {}
        for field in filter(None, (field.strip().decode() for field in fields)):
            if field.startswith(":"):
                old_mode, new_mode, old_id, new_id, _ = field[1:].split()
                change = PathChange(next(fields), TreeEntry(old_mode, old_id), TreeEntry(new_mode, new_id))
                found[next(reversed(found))].append(change)
            else:
                found[field] = []
        return found

    def patch(self, commit: str, binary: bool) -> bytes:
        options = (
            "-p",
            "--no-commit-id",
            "--no-ext-diff",
            "--no-textconv",
            *(["--binary"] if binary else []),
        )
        return git(self.folder, *_DIFF, *options, commit, *self._paths())

    def _paths(self) -> Iterator[str]:
        """As in .gitignore, a pattern with no slash inside it matches at any depth, and a folder with all in it."""
        yield from ("--", ":(top)")
        for pattern in self.ignore:
            pattern = pattern.removeprefix(".") if pattern.startswith("./") else pattern
            anchored = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
            yield from (f":(top,exclude,glob){anchored}", f":(top,exclude,glob){anchored}/**")


def shared_path_edges(changes: Sequence[Sequence[PathChange]]) -> set[tuple[int, int]]:
    """A commit follows the last to touch each of its paths. A file and a folder of one name count as one path."""
    last: dict[bytes, int] = {}
    inside: dict[bytes, set[int]] = defaultdict(set)
    edges = set()
    for commit, touched in enumerate(changes):
        for path, _, _ in touched:
            parts = path.split(b"/")
            folders = [b"/".join(parts[:depth]) for depth in range(1, len(parts))]
            earlier = {last[name] for name in (path, *folders) if name in last} | inside.pop(path, set())
            edges |= {(other, commit) for other in earlier - {commit}}
            last[path] = commit
            for folder in folders:
                inside[folder].add(commit)
    return edges
