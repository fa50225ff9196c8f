"""A history as a layered graph, with arrows from left to right. grandalf orders and places each layer."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from random import Random
from types import SimpleNamespace
from typing import Any

from grandalf.graphs import Edge, Graph, Vertex
from grandalf.layouts import SugiyamaLayout

from gotchalab.commits.history import History
from gotchalab.scene import Disc, Shape, Text, Wire
from gotchalab.scene.palette import Role
from gotchalab.scene.shapes import Point

Arrow = tuple[Any, Any]

_GAP = 0.4  # of a row: between an arrow that passes through a layer and its neighbours
_FEW_ALONE, _TRIES = 4, 30


@dataclass(frozen=True)
class Layout:
    """A route is the points through which an arrow passes between its ends."""

    places: Mapping[Any, Point]
    routes: Mapping[Arrow, list[Point]]

    @property
    def extent(self) -> Point:
        points = [*self.places.values(), *(point for route in self.routes.values() for point in route)]
        return max(x for x, _ in points), max(y for _, y in points)

    @cached_property
    def crossings(self) -> int:
        paths = ([self.places[a], *route, self.places[b]] for (a, b), route in self.routes.items())
        pairs = combinations((step for path in paths for step in pairwise(path)), 2)
        return sum(a[0] == c[0] and (a[1] - c[1]) * (b[1] - d[1]) < 0 for (a, b), (c, d) in pairs)

    def centred(self, middle: Point, room: Point, pitch: Point) -> "Layout":
        """From columns and rows to pixels. `pitch` shrinks if the graph would not fit in `room`."""
        (columns, rows), (x0, y0) = self.extent, middle
        across, down = min(pitch[0], room[0] / (columns or 1)), min(pitch[1], room[1] / (rows or 1))

        def moved(point: Point) -> Point:
            return x0 + (point[0] - columns / 2) * across, y0 + (point[1] - rows / 2) * down

        routes = {arrow: list(map(moved, route)) for arrow, route in self.routes.items()}
        return Layout({node: moved(place) for node, place in self.places.items()}, routes)

    def arrows(self, radius: float, role: Callable[[Any, Any], Role] = lambda *_: "plain") -> Iterator[Shape]:
        for (before, after), route in self.routes.items():
            (x0, y0), (x1, y1) = self.places[before], self.places[after]
            through = [(x + side * radius, y) for x, y in route for side in (-1, 1)]
            points = ((x0 + radius, y0), *through, (x1 - radius - 1, y1))
            yield Wire(f"{before} → {after}", points, role(before, after))

    def commit(self, node: Any, radius: float, role: Role, label: str = "", action: str = "") -> list[Shape]:
        x, y = self.places[node]
        size = 14 if radius > 12 else 11
        return [
            Disc(f"commit {node}", x, y, radius, role, action=action),
            Text(f"name {node}", x, y, label or str(node), role, size, bold=radius > 12, anchor="middle"),
        ]


def layered(history: History) -> Layout:
    """In columns and rows. The crossings depend on the order of the arrows, so several orders are tried."""
    random, best = Random(0), _layered(history, history.edges)
    for _ in range(_TRIES):
        if not best.crossings:
            break
        other = _layered(history, random.sample(history.edges, len(history.edges)))
        best = min(best, other, key=lambda layout: (layout.crossings, layout.extent))
    return best


def _layered(history: History, arrows: Sequence[Arrow]) -> Layout:
    """Separate parts lie one below another, and commits with no arrow come last."""
    vertices = {node: Vertex(node) for node in history.nodes}
    for vertex in vertices.values():
        vertex.view = SimpleNamespace(w=1 - _GAP, h=1)
    parts = Graph(list(vertices.values()), [Edge(vertices[a], vertices[b]) for a, b in arrows]).C
    places: dict[Any, Point] = {}
    routes: dict[Arrow, list[Point]] = {}
    top = 0.0
    for part in sorted((part for part in parts if part.order() > 1), key=lambda part: -part.order()):
        points, passing = _part(part)
        low, high = min(y for _, y in points.values()), max(y for _, y in points.values())
        shifted = {vertex: (x, top + y - low) for vertex, (x, y) in points.items()}
        places |= {vertex.data: shifted[vertex] for vertex in part.V()}
        routes |= {arrow: [shifted[vertex] for vertex in route] for arrow, route in passing.items()}
        top += high - low + 1
    alone = [node for node in history.nodes if node not in places]
    columns = max((int(x) + 1 for x, _ in places.values()), default=1 + len(alone) // 5)
    per_row = 1 if not places and len(alone) <= _FEW_ALONE else columns
    places |= {node: (i % per_row, top + i // per_row) for i, node in enumerate(alone)}
    return Layout(places, routes)


def _part(part: Any) -> tuple[dict[Any, Point], dict[Arrow, list[Any]]]:
    layout = SugiyamaLayout(part)
    layout.xspace, layout.dw, layout.dh = _GAP, 0, 0
    layout.init_all(optimize=True)
    layout.draw(8)
    points: dict[Any, Point] = {}
    for column, layer in enumerate(layout.layers):
        edge = -math.inf
        for vertex in layer:  # grandalf now and then lets two of a layer overlap
            row = max(vertex.view.xy[0], edge + vertex.view.w / 2)
            points[vertex], edge = (column, row), row + vertex.view.w / 2 + _GAP
    passing = {
        (edge.v[0].data, edge.v[1].data): [
            vertex for _, vertex in sorted(layout.ctrls.get(edge, {}).items())
        ][1:-1]
        for edge in part.E()
    }
    return points, passing
