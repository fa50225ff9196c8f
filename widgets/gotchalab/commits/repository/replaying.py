"""Applying commits in another order, in a scratch repository that holds only the files that they touch."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from gotchalab.commits.repository.git import GitError, git
from gotchalab.commits.repository.reading import Repository, TreeEntry

_SUBMODULE = "160000"


@dataclass(frozen=True)
class Replay:
    """What came of applying commits in some order. It is true if `same_tree` is.

    Attributes:
        same_tree: Whether every patch applied, and the files ended up as in the real order.
        stuck_at: The commit whose patch did not apply, or None.
    """

    same_tree: bool
    stuck_at: str | None

    def __bool__(self) -> bool:
        return self.same_tree

    def __repr__(self) -> str:
        if self.stuck_at:
            return f"The patch of {self.stuck_at[:7]} does not apply at its place in this order."
        return f"Every patch applies, and the files end up {'the same' if self.same_tree else 'different'}."


def replay(repository: Repository, real_order: Sequence[str], order: Sequence[str]) -> Replay:
    changes = [change for touched in repository.changes(real_order).values() for change in touched]
    start = _present({change.path: change.old for change in reversed(changes)})
    end = _present({change.path: change.new for change in changes})
    blobs = "".join(f"{entry.id}\n" for entry in start.values() if entry.mode != _SUBMODULE)
    pack = git(repository.folder, "pack-objects", "--stdout", "--quiet", "--window=0", feed=blobs.encode())
    with tempfile.TemporaryDirectory() as folder:
        scratch = partial(git, Path(folder), isolated=True)
        scratch("init", "--template=", f"--object-format={'sha1' if len(order[0]) == 40 else 'sha256'}")
        scratch("config", "core.ignoreCase", "false")
        scratch("unpack-objects", "-q", feed=pack)
        scratch("update-index", "-z", "--index-info", feed=_index(start))
        for commit in order:
            if patch := repository.patch(commit, binary=True):
                try:
                    scratch("apply", "--cached", "--whitespace=nowarn", feed=patch)
                except GitError:
                    return Replay(False, commit)
        return Replay(scratch("ls-files", "--stage", "-z") == _index(end), None)


def _present(entries: dict[bytes, TreeEntry]) -> dict[bytes, TreeEntry]:
    return {path: entry for path, entry in entries.items() if int(entry.mode)}


def _index(entries: dict[bytes, TreeEntry]) -> bytes:
    return b"".join(
        f"{mode} {id_} 0\t".encode() + path + b"\0" for path, (mode, id_) in sorted(entries.items())
    )
