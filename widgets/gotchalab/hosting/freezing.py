"""A live widget as plain data, with what Python would have answered worked out beforehand."""

from typing import Any

from gotchalab.player import Explorer, Player, prepared
from gotchalab.player.base import Stack
from gotchalab.practice import asking
from gotchalab.practice.widgets import QuestionPanel


def frozen(widget: object) -> list[dict[str, Any]]:
    """Return the widget's parts for a static page. One that can do nothing without a kernel has none."""
    if isinstance(widget, Explorer | Player):
        return [{"kind": "player", **prepared.animation(widget)}]
    if isinstance(widget, Stack) and isinstance(panel := widget.children[0], QuestionPanel):
        question = panel.state.question
        reveal = frozen(question.reveal()) if question.reveal else []
        return [{"kind": "question", **asking.prepared(question), "reveal": reveal}]
    return []
