"""The three ways to reach another GPU, each with its verdict."""

from collections.abc import Sequence

from gotchalab.scene import Box, Frame, Shape, Story, Text
from gotchalab.scene.palette import Role
from gotchalab.scene.prose import paragraph
from gotchalab.signals.lesson.back_ends import Verdict

_WIDTH, _FOLD, _ROW = 736, 368, 66
_ORIGIN = "Reported, from a reading of NCCL’s source and roadmap in October 2026"


def story(verdicts: Sequence[Verdict]) -> Story:
    best = next(verdict for verdict in verdicts if verdict.serves)
    shapes: list[Shape] = []
    for row, verdict in enumerate(verdicts):
        y, name = 2 + _ROW * row, verdict.name
        role: Role = "good" if verdict is best else "plain" if verdict.serves else "danger"
        words = "✓ use this" if verdict is best else "also serves" if verdict.serves else "✗ cannot"
        shapes += [
            Box(name, 4, y, _FOLD - 10, _ROW - 8, role),
            Text(f"{name} name", 18, y + 19, name, size=14, bold=True),
            Text(f"{name} what", 18, y + 40, verdict.what, size=12),
            Text(f"{name} verdict", _FOLD - 20, y + 29, words, role, bold=True, anchor="end"),
        ]
        lines = paragraph(f"{name} why", _FOLD + 8, y + 29, verdict.why, 50)
        shapes += [line._replace(y=line.y - 9 * (len(lines) - 1)) for line in lines]
    frame = Frame(f"The most direct way that serves you: {best.name}.", shapes)
    return Story("Which back end, on EFA?", [frame], _WIDTH, _ROW * len(verdicts), origin=_ORIGIN, fold=_FOLD)
