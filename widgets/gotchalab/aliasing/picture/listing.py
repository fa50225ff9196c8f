"""The text in the picture: the source with its running line, and the output so far."""

from collections import deque
from functools import lru_cache

from gotchalab.scene import Box, Shape, Text
from gotchalab.scene.geometry import text_width
from gotchalab.scene.layout import below
from gotchalab.scene.palette import Role
from gotchalab.words import clipped

BEGAN_HEIGHT = 44
_ROW = 20
_PADDING = 6
_HEADING = 30
_LETTER = text_width("0", mono=True)
_FEWEST_COLUMNS, _MOST_COLUMNS = 30, 52
_MOST_ROWS_A_LINE = 4
_MOST_OUTPUT_ROWS = 4


class Listing:
    """A long program scrolls, and only when the running line would leave the window."""

    def __init__(self, source: str, most_height: float) -> None:
        lines = source.expandtabs(4).split("\n")
        blank = min(len(source) - len(source.lstrip("\n")), len(lines) - 1)  # lines above the program
        longest = max(map(_columns, lines))
        columns = min(max(longest, _FEWEST_COLUMNS), _MOST_COLUMNS)
        self._rows = [
            (number, text)
            for number, line in enumerate(lines[blank:], blank + 1)
            for text in _wrapped(line.rstrip(), columns, indent=len(line) - len(line.lstrip()) + 4)
        ]
        self._rows_of: dict[int, list[int]] = {}
        for row, (number, _) in enumerate(self._rows):
            self._rows_of.setdefault(number, []).append(row)
        self._window = min(len(self._rows), int((most_height - 2 * _PADDING) // _ROW))
        self._top = 0
        self._lines, self._columns = lines, columns
        self._text = lru_cache(maxsize=None)(self._text_from)
        self._left = 24 + text_width(str(len(lines)), mono=True)
        self.width = self._left + columns * _LETTER + 10
        self.height = self._window * _ROW + 2 * _PADDING

    def shapes(self, running: range, role: Role, waiting: list[int], began: int = 0) -> list[Shape]:
        """`running` are the lines to highlight, and `waiting` those whose calls have not returned.

        `began` is the line on which the sharing began. It is marked, and quoted below in case it is out of view.
        """
        rows = [row for line in running for row in self._rows_of.get(line, ())][: self._window]
        if rows and not self._top <= rows[0] <= rows[-1] < self._top + self._window:
            self._top = max(0, min(rows[0] - (self._window - len(rows)) // 3, len(self._rows) - self._window))
        shapes: list[Shape] = [Box("code", 0, 0, self.width, self.height, "panel"), *self._text(self._top)]
        if rows:
            y, height = self._y(rows[0]), len(rows) * _ROW
            shapes += [
                Box("running", 0, y, self.width, height, role, "band", 0),
                Box("running mark", 0, y, 4, height, role, "solid", 0),
            ]
        for line in dict.fromkeys(waiting):
            row = self._rows_of.get(line, [-1])[0]
            if line not in running and self._top <= row < self._top + self._window:
                shapes.append(Box(f"waiting {line}", 0, self._y(row), 4, _ROW, "plain", "solid", 0))
        if began:
            row = self._rows_of.get(began, [-1])[0]
            if began not in running and self._top <= row < self._top + self._window:
                shapes.append(Box("began", 0, self._y(row), self.width, _ROW, "accent", "band", 0))
            words = Text("began words", 0, 0, f"Sharing began on line {began}:", "accent", bold=True)
            quote = Text(
                "began line", 0, 0, clipped(self._lines[began - 1].strip(), self._columns), mono=True
            )
            placed = below(words, shapes[0], gap=6)
            shapes += [*placed, *below(quote, placed, gap=2)]
        return shapes

    def _y(self, row: int) -> float:
        return _PADDING + (row - self._top) * _ROW

    def _text_from(self, top: int) -> list[Shape]:
        shapes: list[Shape] = []
        for row, (number, text) in enumerate(self._rows[top : top + self._window], top):
            y = self._y(row) + _ROW / 2
            if self._rows_of[number][0] == row:
                shapes.append(
                    Text(f"number {row}", self._left - 10, y, str(number), "quiet", mono=True, anchor="end")
                )
            if text:
                role: Role = "quiet" if text.lstrip().startswith("#") else "plain"
                shapes.append(Text(f"code {row}", self._left, y, text, role, mono=True))
        return shapes


class Output:
    """The last few printed lines. It takes no room if the program never prints."""

    def __init__(self, everything: str, width: float) -> None:
        self._width = width
        self._columns = int((width - 20) / _LETTER)
        needed = sum(
            len(_wrapped(line, self._columns)) for line in everything.splitlines()[:_MOST_OUTPUT_ROWS]
        )
        self._room = min(needed, _MOST_OUTPUT_ROWS)
        self._rows: deque[str] = deque(maxlen=self._room)
        self._open_line = ""
        self.height = _HEADING + self._room * _ROW + 2 * _PADDING if needed else 0

    def print(self, text: str) -> None:
        *finished, open_line = (self._open_line + text).expandtabs(4).split("\n")
        self._open_line = open_line[:500]
        for line in finished[-_MOST_OUTPUT_ROWS:]:
            self._rows.extend(_wrapped(line, self._columns))

    def shapes(self, x: float, y: float) -> list[Shape]:
        if not self.height:
            return []
        top = y + _HEADING
        rows = [*self._rows, *(_wrapped(self._open_line, self._columns) if self._open_line else ())][
            -self._room :
        ]
        return [
            Text("output title", x, top - 12, "OUTPUT", "quiet", bold=True),
            Box("output", x, top, self._width, self.height - _HEADING, "panel"),
            *(
                Text(f"output {i}", x + 12, top + _PADDING + (i + 0.5) * _ROW, row, mono=True)
                for i, row in enumerate(rows)
            ),
        ]


def _wrapped(line: str, columns: int, indent: int = 2) -> list[str]:
    """Breaks at a space where there is one."""
    indent = min(indent, columns // 2)
    rows: list[str] = []
    while _columns(line) > columns:
        room = columns
        while _columns(line[:room]) > columns:
            room -= 1
        if len(rows) == _MOST_ROWS_A_LINE - 1:
            return [*rows, clipped(line, room)]
        cut = max(line.rfind(" ", indent + 8, room + 1), 0) or room
        rows.append(line[:cut])
        line = " " * indent + line[cut:].lstrip()
    return [*rows, line]


def _columns(line: str) -> int:
    return len(line) if line.isascii() else round(text_width(line[:500], mono=True) / _LETTER)
