"""The lessons and their tasks. It reads notebooks as plain JSON: importing nbformat takes the start page seconds."""

import importlib
import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gotchalab import shipped
from gotchalab.practice import Exercise, Prediction

DEEPER = "# Going deeper"
_TASK = re.compile(r"lesson\.(\w+)\.(?:ask|check)\(")


class About(NamedTuple):
    module: str
    title: str
    summary: str
    minutes: int
    is_extra: bool
    text: str  # of all its cells

    def tasks(self, only_core: bool = False) -> list[Prediction | Exercise]:
        """In the order in which the notebook uses them."""
        used = dict.fromkeys(_TASK.findall(self.text.partition(DEEPER)[0] if only_core else self.text))
        module = importlib.import_module(self.module)
        return [getattr(module, task) for task in used]


@cache
def lessons() -> dict[Path, About]:
    """By each lesson's path among the notebooks."""
    found = {}
    for name in shipped.notebooks():
        book = json.loads((shipped.NOTEBOOKS / name).read_bytes())
        if about := book["metadata"].get("gotchalab"):
            text = "\n".join("".join(cell["source"]) for cell in book["cells"])
            is_extra = name.parent != Path()
            found[name] = About(
                about["module"], about["title"], about["summary"], about["minutes"], is_extra, text
            )
    return found
