"""A history of dozens of commits, numbered in their real order."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any

from gotchalab.commits.counting import TooWide
from gotchalab.commits.history import History
from gotchalab.commits.lesson import small
from gotchalab.commits.lesson.picture import parts
from gotchalab.commits.lesson.picture.layers import Layout, layered
from gotchalab.scene import Frame, Line, Shape, Story, Text, Wire
from gotchalab.words import counted, rounded, verbatim

MOST_COMMITS = 60

_RADIUS, _PER_ROW, _ROW, _COLUMN = 10, 10, 27, 44


def opening_out(line: History, by_files: History, project: str) -> Story:
    layout, width, height = _placed(by_files)
    size, chain = len(line.nodes), small.longest_chain(by_files)
    rows = (divmod(i, _PER_ROW) for i in range(size))
    folded = {
        n: (_PER_ROW - 1 - i if row % 2 else i, row) for n, (row, i) in zip(line.nodes, rows, strict=True)
    }
    snake = Layout(folded, {}).centred((width / 2, height / 2 + 12), (width - 110, height - 80), (90, 90))
    ancestry = [_title(f"By parents: L = {line.count()}"), *_commits(snake, line)]
    opened = [_title(f"By shared files: L = {rounded(by_files.count())}"), *_commits(layout, by_files)]
    measures, links = by_files.measures(), set(pairwise(chain))
    frames = [
        Frame(
            f"{size} commits in a row from {project}. Each pull request was squashed into one commit, so each has "
            "one parent, and only one order is valid.",
            [*ancestry, *_line(snake, line)],
        ),
        Frame("But a parent only says which was merged first. Take those arrows away.", ancestry[1:]),
        Frame(
            "Draw an arrow only where two commits touch the same file. The line opens out.",
            [*opened, *layout.arrows(_RADIUS)],
            key_moment=True,
        ),
        Frame(
            f"The longest chain has just {len(chain)} commits. The history has {measures.freedom:.0f} bits of "
            f"freedom, and {measures.constraint:.0f} bits of constraint.",
            [
                opened[0],
                *_commits(layout, by_files, chain),
                *layout.arrows(_RADIUS, lambda *arrow: "changed" if arrow in links else "quiet"),
            ],
        ),
    ]
    return Story("A real history", frames, width, height, origin=f"Recorded from {project}. L is computed")


def drawn(history: History) -> Story:
    if not isinstance(history, History) or not history.nodes:
        raise ValueError("There is nothing to draw: pass a history with commits, such as one from from_git.")
    if len(history.nodes) > MOST_COMMITS:
        raise ValueError(f"A picture has room for {MOST_COMMITS} commits: try history.last(50).")
    layout, width, height = _placed(history)
    try:
        orders = (
            "1 valid order" if history.count(seconds=2) == 1 else f"{rounded(history.count())} valid orders"
        )
    except TooWide as error:
        orders = f"at least {rounded(error.lower)} valid orders"
    numbers = "" if _has_short_names(history) else ", numbered in the order of `.nodes`"
    caption = (
        f"{counted(len(history.nodes), 'commit')}{numbers}, with {orders}. "
        f"The longest chain has {len(small.longest_chain(history))}. {verbatim(history._remark)}"
    ).strip()
    return Story(
        "The history", [Frame(caption, [*layout.arrows(_RADIUS), *_commits(layout, history)])], width, height
    )


def _placed(history: History) -> tuple[Layout, float, float]:
    layout = layered(history)
    columns, rows = layout.extent
    pitch = _ROW if rows > 5 else 40
    width, height = max(parts.WIDTH, columns * _COLUMN + 30), rows * pitch + 50
    return layout.centred((width / 2, height / 2 + 8), (width - 30, height), (100, pitch)), width, height


def _title(words: str) -> Shape:
    return Text("title", 4, 10, words, size=14, bold=True)


def _commits(layout: Layout, history: History, lit: Collection[Any] = ()) -> Iterator[Shape]:
    named = _has_short_names(history)
    for number, node in enumerate(history.nodes, 1):
        yield from layout.commit(
            node, _RADIUS, "changed" if node in lit else "accent", str(node if named else number)
        )


def _has_short_names(history: History) -> bool:
    return all(len(str(node)) <= 2 for node in history.nodes)


def _line(snake: Layout, line: History) -> Iterator[Shape]:
    for before, after in line.edges:
        (x0, y0), (x1, y1) = snake.places[before], snake.places[after]
        if y0 == y1:
            inset = _RADIUS if x1 > x0 else -_RADIUS
            yield Wire(f"parent {after}", ((x0 + inset, y0), (x1 - inset, y1)))
        else:
            tip = y1 - _RADIUS - 1
            yield Line(
                f"parent {after}", ((x0, y0), (x1, tip), (x1 - 4, tip - 7), (x1 + 4, tip - 7), (x1, tip))
            )
