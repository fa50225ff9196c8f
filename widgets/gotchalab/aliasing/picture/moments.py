"""What there is to draw at each step, before anything has a place."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gotchalab.aliasing.picture import faces
from gotchalab.aliasing.picture.faces import Face
from gotchalab.aliasing.tracing.records import HeapObject, Scope, TraceStep
from gotchalab.scene.palette import Role
from gotchalab.words import clipped


@dataclass(frozen=True)
class Thing:
    """An object, or a scope."""

    face: Face
    label: str
    role: Role


@dataclass(frozen=True)
class Moment:
    scopes: dict[int, Thing]
    objects: dict[int, Thing]
    links: list[list[int]]
    note: str


def moments(steps: list[TraceStep]) -> Iterator[Moment]:
    # An object keeps one look for life, even if it only later comes to hold other objects.
    as_rows = {card["number"] for step in steps for card in step["cards"] if faces.wants_rows(card)}
    cards: dict[int, HeapObject] = {}
    known: dict[Any, Face] = {}
    for step in steps:
        cards.update((card["number"], card) for card in step["cards"])
        drawn = set(step["drawn"])
        marks = {mark["number"]: mark for mark in step["marks"]}
        scopes = {scope["number"]: _scope(scope, step, drawn, known) for scope in step["scopes"]}
        looks = {}
        for number in step["drawn"]:
            card = cards[number]
            held = tuple((e["target"] in drawn, e["target"] in marks) for e in card["entries"] if e["target"])
            key = id(card), held, id(marks.get(number))
            if key not in known:
                known[key] = faces.card_face(card, marks.get(number), drawn, number in as_rows, marks)
            looks[number] = known[key]
        names = Counter(target for thing in scopes.values() for _, _, target in thing.face.ports)
        arrows = names + Counter(target for face in looks.values() for _, _, target in face.ports)
        linked = {number for link in step["links"] for number in link}
        objects = {n: _object(cards[n], face, names[n], arrows[n], n in linked) for n, face in looks.items()}
        yield Moment(
            scopes, objects, step["links"], "" if step["complete"] else "Too many objects: some not checked."
        )


def _scope(scope: Scope, step: TraceStep, drawn: set[int], known: dict[Any, Face]) -> Thing:
    running = scope is step["scopes"][-1]
    fresh = {b["name"] for b in step["bindings"] if b["scope"] == scope["number"] and step["event"] == "line"}
    marked = [entry["slot"] for entry in scope["names"] if entry["label"] in fresh]
    label = clipped(scope["title"], 26)
    if running and step["depth"] >= len(step["scopes"]):
        label += f" · {step['depth']} deep"
    key = scope["number"], *marked, *((*name.values(), name["target"] in drawn) for name in scope["names"])
    if key not in known:
        known[key] = faces.rows(f"scope {scope['number']}", scope["names"], marked, drawn, top=faces.ROW + 2)
    return Thing(known[key], label, "current" if running else "quiet")


def _object(card: HeapObject, face: Face, names: int, arrows: int, linked: bool) -> Thing:
    shared = arrows > 1 and card["mutable"]
    title = clipped(card["title"], 26)
    notes = [f"one {title}", f"{arrows} {'names' if names == arrows else 'arrows'}"] if shared else [title]
    if card["entries"] and not card["checked"]:
        notes.append("rest not checked")
    return Thing(face, " · ".join(notes), "accent" if shared else "good" if linked else "plain")
