"""The histories that the lesson shows: small made-up ones, the shapes of real ones, and a real repository."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path
from string import ascii_uppercase

from gotchalab import shipped
from gotchalab.commits.history import History
from gotchalab.commits.loading import load
from gotchalab.commits.repository.git import git

_FOLDER = shipped.DATA / "commits"

# Each commit adds a line to these files, and to the changelog.
_PROJECT = (
    ("Start the project", "data.py model.py"),
    ("Shuffle the data", "data.py"),
    ("Write a README", "README.md"),
    ("Add a second layer", "model.py"),
    ("Add dropout", "model.py"),
    ("Pad the batches", "data.py"),
    ("Add the training loop", "train.py"),
    ("Pass a mask from data to model", "data.py model.py"),
    ("Explain how to train", "README.md train.py"),
    ("Save the best weights", "train.py"),
    ("Tie the embeddings", "model.py"),
    ("Cache the tokens", "data.py"),
)


def lettered(edges: str, alone: str = "") -> History:
    """Make a history from words such as "AB AC", each an arrow."""
    return History(sorted(set(edges.replace(" ", "") + alone)), edges.split())


def feature() -> History:
    return lettered("AB AC BD CD CE")


def two_branches() -> History:
    return lettered("AB CD")


def one_free() -> History:
    return lettered("AB", alone="C")


def real_history(name: str) -> History:
    """Return the shape of a real project's history, without its contents.

    Args:
        name: Such as "torchtitan-file-50". A wrong name lists them all.
    """
    names = sorted(path.stem for path in _FOLDER.glob("*.json"))
    if name not in names:
        raise ValueError(f"There is no history called {name!r}: choose from {', '.join(names)}.")
    return load(_FOLDER / f"{name}.json")


def real_sample() -> History:
    """Eight commits in a row from torchtitan, by shared files."""
    window = real_history("torchtitan-file-50")._window(21, 29)
    letter = dict(zip(window.nodes, ascii_uppercase, strict=False))
    return History(letter.values(), [(letter[before], letter[after]) for before, after in window.edges])


@cache
def example_repository() -> Path:
    """Make a small git repository in a temporary folder, with the same hashes each time."""
    folder = Path(tempfile.mkdtemp(prefix="gotchalab-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    files: dict[str, str] = {}
    stream = ""
    for day, (subject, paths) in enumerate(_PROJECT):
        stream += f"commit refs/heads/main\ncommitter gotchalab <> {1_790_000_000 + 86_400 * day} +0000\n"
        stream += f"data {len(subject)}\n{subject}\n"
        for path in (*paths.split(), "CHANGELOG.md"):
            files[path] = files.get(path, "") + f"# {subject}\n"
            stream += f"M 100644 inline {path}\ndata {len(files[path])}\n{files[path]}\n"
    git(folder, "init", "--template=", "--initial-branch=main", "--object-format=sha1", isolated=True)
    git(folder, "fast-import", "--quiet", feed=stream.encode(), isolated=True)
    return folder
