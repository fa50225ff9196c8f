"""How one object differs between two snapshots."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from gotchalab.aliasing.memory import values
from gotchalab.aliasing.memory.arrays import number_text
from gotchalab.aliasing.memory.contents import Inherited
from gotchalab.aliasing.memory.heap import Snapshot, State

Verb = Literal["changed", "created", "deleted", "added", "removed", "reordered"]
_MOST_CELLS = 200


class Edit(NamedTuple):
    """`place` follows the object's name. `slots` are what to highlight: see `State.name_at`.

    "added" and "removed" are about items of a sequence or set; "created" and "deleted", keys and attributes.
    For an array, `cells` are the flat positions of the first changed numbers, and `extent` is how many changed.
    """

    verb: Verb
    place: str
    before: str = ""
    after: str = ""
    slots: Sequence[int] = ()
    cells: Sequence[int] = ()
    extent: int = 1


def edits(subject: Any, before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    """Nothing when the object is as it was, or is missing from either snapshot."""
    old, new = before.states.get(id(subject)), after.states.get(id(subject))
    if old is None or new is None or old is new:
        return
    if new.kind == "sequence":
        yield from _in_sequence(old, new, before, after)
    elif new.kind == "set" and old.checked and new.checked:
        yield from _in_set(old, new, before, after)
    elif new.kind == "mapping" and old.checked and new.checked:
        yield from _by_key(_keys(old), _keys(new), (old, new), before, after)
    elif new.kind == "array":
        yield from _in_array(old, new)
    if not (old.checked and new.checked) and old.contents.length != new.contents.length:
        yield Edit("changed", "", f"{old.contents.length:,} items", f"{new.contents.length:,} items")
    yield from _by_key(_attributes(old), _attributes(new), (old, new), before, after)


def _in_sequence(old: State, new: State, before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    was, now = old.contents.items, new.contents.items
    if len(was) == len(now):
        slots = [
            i for i, (a, b) in enumerate(zip(was, now, strict=True)) if a is not b and not values.same(a, b)
        ]
        if slots and Counter(map(id, was)) == Counter(map(id, now)):
            yield Edit("reordered", "", before.preview(old.subject), after.preview(new.subject), slots)
        else:
            yield from (
                Edit("changed", f"[{i}]", before.preview(was[i]), after.preview(now[i]), [i]) for i in slots
            )
        return
    start = _common_length(was, now)
    tail = _common_length(was[start:][::-1], now[start:][::-1])
    gone, come = was[start : len(was) - tail], now[start : len(now) - tail]
    slots_now = range(start, start + len(come))
    if gone and come:
        yield Edit("changed", "", before.preview(old.subject), after.preview(new.subject), slots_now)
    else:
        verb: Verb = "added" if come else "removed"
        yield Edit(verb, f"[{start}:]", before.preview_all(gone), after.preview_all(come), slots_now)


def _common_length(a: Sequence[Any], b: Sequence[Any]) -> int:
    differing = (
        i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x is not y and not values.same(x, y)
    )
    return next(differing, min(len(a), len(b)))


def _in_set(old: State, new: State, before: Snapshot, after: Snapshot) -> Iterator[Edit]:
    was, now = _slots_by_token(old.contents.items), _slots_by_token(new.contents.items)
    if come := [slot for token, slot in now.items() if token not in was]:
        yield Edit("added", "", after=after.preview_all(new.contents.items[i] for i in come), slots=come)
    if gone := [slot for token, slot in was.items() if token not in now]:
        yield Edit("removed", "", before=before.preview_all(old.contents.items[i] for i in gone))


def _slots_by_token(members: Sequence[Any]) -> dict[Any, int]:
    return {_token(member): slot for slot, member in enumerate(members)}


def _token(member: Any) -> Any:
    """Equal for a key that was put back, without hashing an object of the user's."""
    if values.is_short_tuple(member):
        return tuple(map(_token, member))
    return (type(member), member) if id(type(member)) in values.BUILT_IN_IDS else id(member)


def _keys(state: State) -> dict[Any, tuple[int, Any]]:
    return {
        token: (slot, state.contents.items[slot])
        for token, slot in _slots_by_token(state.contents.keys).items()
    }


def _attributes(state: State) -> dict[Any, tuple[int, Any]]:
    _, items, _, names, attributes = state.contents
    held = enumerate(zip(names, attributes, strict=True), len(items))
    return {name: (slot, value) for slot, (name, value) in held if not isinstance(name, Inherited)}


def _by_key(
    was: dict[Any, tuple[int, Any]],
    now: dict[Any, tuple[int, Any]],
    states: tuple[State, State],
    before: Snapshot,
    after: Snapshot,
) -> Iterator[Edit]:
    old, new = states
    for key, (slot, value) in now.items():
        if key not in was:
            yield Edit("created", new.place(slot), after=after.preview(value), slots=[slot])
        elif not values.same(was[key][1], value):
            yield Edit("changed", new.place(slot), before.preview(was[key][1]), after.preview(value), [slot])
    for key, (slot, value) in was.items():
        if key not in now:
            yield Edit("deleted", old.place(slot), before=before.preview(value))
    if new.kind == "mapping" and was.keys() == now.keys() and list(was) != list(now):
        yield Edit("reordered", "", before.preview(old.subject), after.preview(new.subject))


def _in_array(old: State, new: State) -> Iterator[Edit]:
    was, now = old.numbers, new.numbers
    assert was is not None
    assert now is not None
    if was.shape != now.shape:
        yield Edit("changed", ".shape", str(was.shape), str(now.shape))
    elif was.dtype != now.dtype:
        yield Edit("changed", ".dtype", was.dtype, now.dtype)
    elif was.footprint and now.footprint and was.footprint.device != now.footprint.device:
        yield Edit("changed", ".device", was.footprint.device, now.footprint.device)
    elif len(cells := now.changed_since(was)):
        first = int(cells[0])
        index = ", ".join(map(str, now.index(first)))
        old_text, new_text = number_text(was.at(first)), number_text(now.at(first))
        if old_text == new_text:  # the change is in digits that the short form drops
            old_text, new_text = str(was.at(first)), str(now.at(first))
        place = f"[{index}]" if index else ""
        yield Edit(
            "changed", place, old_text, new_text, cells=list(map(int, cells[:_MOST_CELLS])), extent=len(cells)
        )
