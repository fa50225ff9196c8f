"""The strides lesson's exercise: the span of a view."""

from collections.abc import Callable
from random import Random
from typing import Any

from gotchalab.practice import Exercise, Mistake, expect
from gotchalab.practice.source import edited
from gotchalab.strides.offsets import offsets

_STUB = """\
def span(shape, strides, bytes_per_number):
    places = 1
    for size in shape:
        places *= size
    return places * bytes_per_number
"""
_SOLVED = edited(
    edited(_STUB, "size in shape", "size, stride in zip(shape, strides)"), "*= size", "+= (size - 1) * stride"
)
Sizes = tuple[int, ...]


def _judge(span: Callable[..., Any], shape: Sizes, strides: Sizes, bytes_per_number: int) -> None:
    expect(span(shape, strides, bytes_per_number), (max(offsets(shape, strides)) + 1) * bytes_per_number)


def _a_view(random: Random, size: int) -> tuple[Sizes, Sizes, int]:
    """Rows with gaps between them, as slicing makes, and sometimes transposed."""
    shape, strides = [random.randint(2, 4)], [random.randint(1, 2)]
    for _ in range(1 + size // 5):
        strides.insert(0, shape[0] * strides[0] + 10 * random.randint(1, size))
        shape.insert(0, random.randint(2, 4))
    way = -1 if size == 4 else 1
    return tuple(shape[::way]), tuple(strides[::way]), random.choice([1, 2, 4])


measure_span = Exercise(
    key="strides/measure-span",
    title="The span of a view",
    goal="This function gives the bytes that a view's numbers take. It should give the span: "
    "the bytes from the first number to the end of the last, gaps included.",
    stub=_STUB,
    solution=_SOLVED,
    judge=_judge,
    examples=[((2, 4), (30, 1), 1)],
    generate=_a_view,
    hints=[
        "The first number is at offset 0. At which offset is the last one?",
        "The last index along a dimension is `size - 1`, and each step along it moves `stride` places.",
        "Loop over `zip(shape, strides)`, and add `(size - 1) * stride` each time. "
        "The 1 that `places` starts at is the last number itself.",
    ],
    mistakes=[
        Mistake(
            edited(edited(_SOLVED, "(size - 1)", "size"), "places = 1", "places = 0"),
            "`size * stride` goes one step too far in each dimension. Find the last number's offset, then add 1.",
        ),
        Mistake(
            edited(_SOLVED, "(size - 1)", "size"),
            "Two rows are one stride apart, not two. The last index is `size - 1`.",
        ),
        Mistake(
            edited(_SOLVED, "places = 1", "places = 0"),
            "That is where the last number starts. It takes a place too.",
        ),
        Mistake(
            edited(_SOLVED, "+= (size - 1) * stride", "= max(places, size * stride)"),
            "That counts a gap after the last row, where the span has already ended.",
        ),
        Mistake(
            edited(_SOLVED, " * bytes_per_number", ""), "Strides count places. Multiply by the bytes of each."
        ),
    ],
    moral="No number was looked at. Shape and strides are enough, so the check costs nothing on a tensor of any size.",
)
