"""A learner's folder of notebooks. Untouched copies follow the kit; an edited one is never overwritten."""

import hashlib
import importlib.util
import json
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

import nbformat

from gotchalab import files, shipped
from gotchalab.hosting.notebooks import learner_copy

_STAMP = "gotchalab_copy"  # in a copy's metadata: the fingerprint that it had when it was made
_WIDGET = "application/vnd.jupyter.widget-view+json"
_ASLEEP = "This cell is interactive. Run the notebook again from the top to bring it back."


def update(folder: Path, originals: Path = shipped.NOTEBOOKS) -> list[str]:
    """Bring `folder` up to date, and return a sentence for each thing that the learner should know."""
    if folder.resolve().is_relative_to(originals.resolve()):
        raise ValueError(f"{folder} holds the kit's own notebooks: name another folder for your copies.")
    has_torch = importlib.util.find_spec("torch") is not None
    return [
        sentence
        for name in shipped.notebooks(originals)
        for sentence in _update_one(folder / name, learner_copy(originals / name, has_torch))
    ]


def _update_one(path: Path, fresh: Any) -> Iterator[str]:
    stamp = fresh.metadata[_STAMP] = _fingerprint(fresh)
    beside = (path.with_suffix(f".new{'' if number == 1 else f'-{number}'}.ipynb") for number in count(1))
    for candidate in chain([path], beside):
        made_as, now = _state(candidate)
        if stamp in (made_as, now):
            return
        if not candidate.exists() or (now is not None and made_as == now):
            break
    try:
        files.replace({candidate: nbformat.writes(fresh) + "\n"})
    except OSError as error:
        if not path.exists():
            raise ValueError(
                f"Cannot write to {path.parent} ({error.strerror}): name another folder."
            ) from None
        yield f"There is a newer {path.name}, but it cannot be written ({error.strerror}). Yours still works."
    else:
        if candidate != path:
            yield f"You have edited {path.name}, so it stays. The newer version is beside it: {candidate.name}."


def _state(path: Path) -> tuple[str | None, str | None]:
    """A copy's fingerprint when made, and now. A file that cannot be read has neither, and is left alone."""
    try:
        notebook = json.loads(path.read_bytes())
        return notebook["metadata"].get(_STAMP), _fingerprint(notebook)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None, None


def _fingerprint(notebook: Any) -> str:
    """Of the text alone: running a notebook, or leaving an empty cell at its end, is not editing it."""
    sources = ("".join(cell["source"]) for cell in notebook["cells"])
    return hashlib.sha256(json.dumps([source for source in sources if source.strip()]).encode()).hexdigest()[
        :16
    ]


def drop_widgets(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's pre-save hook. A widget dies with its kernel, and would reopen as an error."""
    if model.get("type") != "notebook":
        return
    model["content"]["metadata"].pop("widgets", None)
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", ()):
            if _WIDGET in output.get("data", ()):
                output["data"] = {"text/plain": _ASLEEP}
