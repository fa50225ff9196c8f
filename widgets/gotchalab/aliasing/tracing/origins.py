"""When each name and each object came to refer to what it does. That is where sharing begins."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from gotchalab.aliasing.memory.heap import ObjectState, Snapshot
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.routes import Route
from gotchalab.aliasing.tracing.statements import Statement


class Origin(NamedTuple):
    time: int
    statement: Statement


class Origins:
    def __init__(self) -> None:
        self.now = Origin(0, Statement(0, 0))
        self._known: dict[Hashable, Origin] = {}

    def note_objects(
        self, fresh: list[ObjectState], before: Snapshot, after: Snapshot, statement: Statement
    ) -> None:
        """Start a step. `fresh` are the objects that are new or different."""
        self.now = Origin(self.now.time + 1, statement)
        for state in fresh:
            self._known.setdefault(state.number, self.now)
            if state.children:
                old = before.states.get(id(state.subject))
                links = Counter(id(child) for _, child in state.children)
                links.subtract(id(child) for _, child in (old.children if old else ()))
                for key, more in links.items():
                    if more > 0 and key in after.states:
                        self._known[state.number, after.states[key].number] = self.now

    def note_name(self, call: Call, name: str) -> None:
        self._known[name, call.number] = self.now

    def of_object(self, state: ObjectState) -> Origin:
        return self._known.get(state.number, self.now)

    def of_link(self, route: Route, from_end: int = 0) -> Origin:
        """Of a route's last link, or of one before it. Its first link is its name."""
        states = [*(state for state, _ in route.hops), route.target]
        at = len(route.hops) - from_end
        key = (states[at - 1].number, states[at].number) if at else (route.name, route.call.number)
        return self._known.get(key) or self.of_object(states[at])

    def of_sharing(self, a: Route, b: Route) -> Origin:
        """Of the later of the two links by which the routes meet, or of the later of two arrays."""
        if a.target is not b.target:
            origins = [self.of_object(a.target), self.of_object(b.target)]
        else:
            origins = [self.of_link(route, a.hops_in_common(b)) for route in ((b,) if b.is_kept else (a, b))]
        return max(origins, key=lambda origin: origin.time)
