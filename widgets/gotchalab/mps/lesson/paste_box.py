"""The decoder on screen: a box to paste in, the picture, and what to do."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from gotchalab.mps import machines
from gotchalab.mps.decoding import Diagnosis, decode
from gotchalab.mps.lesson.picture import diagnosis
from gotchalab.mps.subject import ERROR_PAGE
from gotchalab.player import Player, assets
from gotchalab.player.base import Stack
from gotchalab.practice import panel
from gotchalab.words import plain, spans

if TYPE_CHECKING:
    from gotchalab.player.stills import Sheet

_STATIC = Path(__file__).resolve().parent / "static"
_STYLE = assets.stylesheet(panel.STATIC / "practice.css") + (_STATIC / "decoder.css").read_text(
    encoding="utf-8"
)
_STAND_IN = f"*The decoder needs Python. Here, you can [look your “max allowed” number up]({ERROR_PAGE.file}) instead.*"
_MOST_PASTED = 2_000_000  # Jupyter drops the connection on a message past 10 MiB
_TOO_LONG = (
    "That is over 2 million characters. Paste the end of the log, or call mps.decode on the whole file."
)


def decoder() -> Stack:
    stack = Stack()
    stack._stand_in = _STAND_IN
    PasteBox(stack)
    return stack


class PasteBox(panel.Panel):
    """Puts itself in `stack`, and the results below it. It opens on an example."""

    _esm = assets.script(_STATIC / "paste.js")
    _css = _STYLE

    def __init__(self, stack: Stack) -> None:
        self._stack, self._advice = stack, Advice()
        self._player: Player | None = None
        super().__init__()
        self._act("decode", {"text": machines.example_errors()[0]})

    def _act(self, action: str, value: Any) -> None:
        try:
            self._show(_decoded(value))
        except ValueError:
            self._stack.children = (self,)  # an earlier result would seem to be about this text
            raise

    def _show(self, found: Diagnosis) -> None:
        story = diagnosis.story(found)
        self._advice.show(found, with_verdict=story is None)
        if story:
            self._player = self._player or Player(story)
            self._player.show(story)
        self._stack.children = (self, self._player, self._advice) if story else (self, self._advice)

    def _describe(self) -> dict[str, Any]:
        return {"examples": machines.example_errors(), "sizes": machines.sizes(), "most": _MOST_PASTED}

    def _draw(self, sheet: "Sheet") -> None:
        sheet.add_heading("Decode an error", "accent")
        sheet.add_sentence(f"`{machines.example_errors()[0]}`")

    def __repr__(self) -> str:
        return "Decode an error: paste it here"


def _decoded(request: Any) -> Diagnosis:
    if not isinstance(request, dict) or not isinstance(text := request.get("text"), str):
        raise ValueError("Paste the error's text first.")
    if len(text) > _MOST_PASTED:
        raise ValueError(_TOO_LONG)
    return decode(text, memory_gb=request.get("size"))


class Advice(panel.Panel):
    _esm = assets.script(_STATIC / "advice.js")
    _css = _STYLE

    def __init__(self) -> None:
        self._findings: list[str] = []
        self._steps: tuple[str, ...] = ()
        self._snippets: list[tuple[str, list[str], str]] = []
        super().__init__()

    def show(self, found: Diagnosis, with_verdict: bool) -> None:
        evidence = [candidate.evidence for candidate in found.candidates]
        self._findings = [*[found._verdict] * with_verdict, *evidence, *found._remarks]
        self._steps = found._steps
        self._snippets = [(place, spans(how), text) for place, how, text in found._snippets]
        self._refresh()

    def _act(self, action: str, value: Any) -> None:
        """Its tabs and its Copy button work in the browser alone."""

    def _describe(self) -> dict[str, Any]:
        return {
            "findings": list(map(spans, self._findings)),
            "steps": list(map(spans, self._steps)),
            "snippets": self._snippets,
        }

    def _draw(self, sheet: "Sheet") -> None:
        for heading, sentences in (("What it points to", self._findings), ("What to do", self._steps)):
            sheet.add_heading(heading)
            for sentence in sentences:
                sheet.add_sentence(sentence)

    def __repr__(self) -> str:
        return plain("\n  ".join(["Diagnosis:", *self._findings, *self._steps]))
