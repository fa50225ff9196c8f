"""How the backward pass of a join hands a small tensor a gradient with a gap in it."""

from collections.abc import Iterator

from gotchalab.scene import Box, Frame, Shape, Story, Text
from gotchalab.scene.palette import Role
from gotchalab.strides.lesson.picture import storage
from gotchalab.strides.lesson.picture.storage import FOLD, HEIGHT, PLACES, SHAPE, VALUES, WIDTH
from gotchalab.strides.offsets import offsets, span, stride_after_join

LARGE = PLACES // SHAPE[0] - SHAPE[1]  # columns of the other tensor

_CELL, _LEFT = 12, FOLD + 20


def story() -> Story:
    stride = stride_after_join([SHAPE[1], LARGE])
    places = offsets(SHAPE, (stride, 1))
    captions = [
        "`joined` is `small` and `large` side by side. "
        f"Its gradient is one block of 2 × {stride} numbers, stored row after row.",
        "`small` supplied the first four columns, so those are its share of the gradient.",
        f"Nothing is copied: its gradient is a view, with a row stride of {stride} and a span of "
        f"{span(SHAPE, (stride, 1))}.",
    ]
    frames = []
    for step, caption in enumerate(captions):
        roles: dict[int, Role] = dict.fromkeys(places, "accent") if step else {}
        shapes = [
            *storage.grid("The storage of joined’s gradient", VALUES, roles),
            *_joined(stride, step > 0),
        ]
        shapes += [storage.marker(f"number{place}", place, "accent") for place in roles]
        words = [f"{VALUES[place]:.2f}" if step == 2 else "?" for place in places]
        title = f"small’s gradient{f': strides ({stride}, 1)' if step == 2 else ''}"
        role: Role = "accent" if step == 2 else "quiet"
        shapes += storage.matrix("view", 150, title, words, [role] * len(places))
        if step == 2:
            shapes.append(
                Text("gap", _LEFT, 256, f"The gap is large’s share: {LARGE} places.", "changed", bold=True)
            )
            shapes.append(Text("gap too", _LEFT, 275, "It grows with large, and small stays small."))
        frames.append(Frame(caption, shapes, key_moment=step == 2))
    origin = "Computed. The next cell has torch do the same, at full size"
    return Story("The gradient of a join", frames, WIDTH, HEIGHT - 26, origin=origin, fold=FOLD)


def _joined(columns: int, is_cut: bool) -> Iterator[Shape]:
    yield Text("joined", _LEFT, 10, f"joined’s gradient: strides ({columns}, 1)", bold=True)
    for row in range(SHAPE[0]):
        for column in range(columns):
            is_small = column < SHAPE[1]
            x = _LEFT + _CELL * column + (12 if is_cut and not is_small else 0)
            role: Role = "accent" if is_cut and is_small else "quiet"
            yield Box(f"cell{row},{column}", x, 26 + 31 * row, _CELL - 1, 27, role, radius=2)
    if is_cut:
        yield Text("small", _LEFT + 2 * _CELL, 102, "small", "accent", 12, True, True, "middle")
        yield Text(
            "large",
            _LEFT + 12 + _CELL * (SHAPE[1] + LARGE / 2),
            102,
            "large",
            "quiet",
            12,
            True,
            anchor="middle",
        )
