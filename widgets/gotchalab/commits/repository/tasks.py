"""A series of commits as a task: the changes under random names, and a separate answer key."""

import json
import re
import warnings
from pathlib import Path
from random import Random

from gotchalab import files
from gotchalab.commits import naming
from gotchalab.commits.history import History
from gotchalab.commits.loading import KEY_VERSION
from gotchalab.commits.repository.reading import SUBMODULE, PathChange, Repository

_HASHES = re.compile(rb"^index [0-9a-f]+\.\.[0-9a-f]+.*\n", re.MULTILINE)
_SUBPROJECT = re.compile(rb"Subproject commit [0-9a-f]+")
_LFS_POINTER = re.compile(rb"^[-+ ]version https://git-lfs\.", re.MULTILINE)
_LFS_FIELD = re.compile(rb"^([-+ ](?:oid|size)) .*", re.MULTILINE)
_INSTRUCTIONS = """\
Each .diff file here is one change to the same project. An empty one changes nothing that matters here.
Put all {count} in an order in which they could have been made.
Answer with their names, one on each line, the earliest first.
"""


def export(repository: Repository, history: History, folder: Path, key: Path, seed: int | None) -> list[str]:
    if key.resolve().is_relative_to(folder.resolve()):
        raise ValueError("The answer key would be inside the task's folder: put it somewhere else.")
    if key.exists() or (folder.exists() and (not folder.is_dir() or any(folder.iterdir()))):
        raise ValueError(f"{key if key.exists() else folder} is in use already: choose a new name.")
    numbers = Random(seed).sample(range(16**5, 16**6), len(history.nodes))
    names = {commit: f"{number:x}" for commit, number in zip(history.nodes, numbers, strict=True)}
    changes = repository.patches(history.nodes, binary=False)
    patches = {
        name: b"".join(map(_without_hashes, touched))
        for name, touched in zip(names.values(), changes, strict=True)
    }
    tied = (patches[names[commit]] for commit in {commit for edge in history.edges for commit in edge})
    if naming.repeats(tied):
        warnings.warn(
            "Some changes are identical, so no solver can tell their order: take other commits.", stacklevel=3
        )
    answer = {
        "answer_key": KEY_VERSION,
        "nodes": list(names.values()),
        "edges": [[names[before], names[after]] for before, after in history.edges],
        "commits": list(names),
    }
    contents: dict[Path, str | bytes] = {
        key: json.dumps(answer, indent=1) + "\n",
        folder / "README.txt": _INSTRUCTIONS.format(count=len(names)),
        # Sorted, or the files' times would give the order away.
        **{folder / f"{name}.diff": patches[name] for name in sorted(patches)},
    }
    try:
        files.replace(contents)
    except OSError as error:
        raise ValueError(
            f"Cannot write {error.filename} ({error.strerror}): make room, or choose another place."
        ) from error
    return sorted(patches)


def _without_hashes(change: PathChange) -> bytes:
    """Return a patch without its hashes of before and after, which would chain it to the path's other patches."""
    patch = _HASHES.sub(b"", change.patch)
    if _LFS_POINTER.search(patch):
        patch = _LFS_FIELD.sub(rb"\1 (hidden)", patch)
    if SUBMODULE in (change.old.mode, change.new.mode):
        patch = _SUBPROJECT.sub(b"Subproject commit (hidden)", patch)
    return patch
