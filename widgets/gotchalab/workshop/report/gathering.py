"""From the files and folders that an instructor names to one progress document for each learner."""

import glob
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from gotchalab import shipped
from gotchalab.practice import progress, progress_format
from gotchalab.practice.progress_format import Document

OUTPUT = "gotchalab-report"
MOST_FILES = 2_000
_NOT_HANDED_IN = (".*", f"{OUTPUT}.*", "__MACOSX", "Thumbs.db", "desktop.ini")
_AMONG_COPIES = ("*.ipynb", "extras", "gotchalab-progress.backup-*")
_COUNTS = ("attempts", "hints", "solved", "solution_seen")


class Learner(NamedTuple):
    name: str
    document: Document


def gathered(paths: Sequence[Path]) -> tuple[list[Learner], list[str]]:
    """The learners, and a sentence about each file that does not count."""
    files = list(islice((file for path in paths for file in _files(path)), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise ValueError(
            f"That is more than {MOST_FILES:,} files: put the progress files in a folder of their own."
        )
    left_out: list[str] = []
    exports: dict[str, list[tuple[Path, Document]]] = {}
    for file in files:
        try:
            document = _read(file)
        except ValueError as error:
            left_out.append(f"{file} {error}.")
        else:
            exports.setdefault(_identity(document), []).append((file, document))
    kept: dict[Path, Document] = {}
    for versions in exports.values():
        fullest: dict[Path, Document] = {}  # more than one, if a folder was copied from laptop to laptop
        for file, document in sorted(versions, key=lambda pair: (-_work_in(pair[1]), len(str(pair[0])))):
            if later := next((other for other in fullest if _grew_into(document, fullest[other])), None):
                relation = "repeats" if document == fullest[later] else "is an earlier export of"
                left_out.append(f"{file} {relation} {later}.")
            else:
                fullest[file] = kept[file.absolute()] = document
    learners = map(Learner, _names(list(kept)), kept.values())
    return sorted(learners, key=lambda learner: learner.name.casefold()), left_out


def _files(path: Path) -> Iterator[Path]:
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where it may not look
        unreadable: list[OSError] = []
        for folder, inner, names in os.walk(path, onerror=unreadable.append):
            is_copies = _lesson_names() <= set(names)
            passed_over = _NOT_HANDED_IN + _AMONG_COPIES * is_copies
            inner[:] = _without(passed_over, inner)
            # Among a learner's copies, it is worth saying that there is no progress file.
            handed_in = _without(passed_over, {*names, *[progress.FILE_NAME] * is_copies})
            yield from (Path(folder, name) for name in handed_in)
        yield from (Path(error.filename) for error in unreadable)
    elif not os.path.lexists(path) and (matches := glob.glob(str(path))):  # noqa: PTH207 - it may be absolute
        # Windows' shells leave patterns to the program.
        yield from (file for match in sorted(matches) for file in _files(Path(match)))
    else:
        yield path


@cache
def _lesson_names() -> set[str]:
    return {name.name for name in shipped.notebooks() if name.parent == Path()}


def _without(patterns: Sequence[str], names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not any(map(Path(name).match, patterns)))


def _read(file: Path) -> Document:
    if file.suffix.lower() == ".ipynb":
        raise ValueError("is a notebook: ask for the file from Export progress, in 00_start_here")
    try:
        if file.exists() and not (file.is_file() or file.is_dir()):
            raise ValueError("is not an ordinary file")
        with file.open("rb") as opened:
            content = opened.read(progress_format.MOST_CHARACTERS + 1)
    except FileNotFoundError:
        raise ValueError("does not exist") from None
    except OSError as error:
        raise ValueError(f"cannot be read ({error.strerror})") from None
    if content.startswith(b"PK\x03\x04"):
        raise ValueError(
            "is a zip archive or an Office document: unpack it, or ask for the exported file itself"
        )
    if not content.strip():
        raise ValueError("is empty")
    return progress_format.parsed(content)


def _identity(document: Document) -> str:
    """Two people can give the same answers, so content decides only where a file has no `id`."""
    known = document.get("id")
    return known if known and isinstance(known, str) else json.dumps(document, sort_keys=True)


def _work_in(document: Document) -> int:
    """It never falls from one export to the next."""
    answers = sum(1 + bool(entry["first"]) for entry in document["predictions"].values())
    return answers + sum(int(entry[name]) for entry in document["exercises"].values() for name in _COUNTS)


def _grew_into(earlier: Document, later: Document) -> bool:
    """A first answer never changes, and a count never falls."""
    answers, exercises = later["predictions"], later["exercises"]
    return all(
        entry["first"] in ("", answers.get(key, {}).get("first"))
        for key, entry in earlier["predictions"].items()
    ) and all(
        entry[name] <= exercises.get(key, {}).get(name, 0)
        for key, entry in earlier["exercises"].items()
        for name in _COUNTS
    )


def _names(files: Sequence[Path]) -> list[str]:
    """What tells the files apart: `ada.json` and `home/ada/my-lessons/gotchalab-progress.json` both give "ada"."""
    shared = set.intersection(*(set(file.parent.parts) for file in files)) if files else set()
    names = []
    for file in files:
        folders = [part for part in file.parent.parts if part not in shared]
        stem = re.sub(r"(\.json)?(\.txt)?$", "", file.name, flags=re.IGNORECASE)
        names.append("/".join(folders if folders and file.name == progress.FILE_NAME else [*folders, stem]))
    return [name if names.count(name) == 1 else str(file) for name, file in zip(names, files, strict=True)]
