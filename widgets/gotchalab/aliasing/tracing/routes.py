"""The ways that lead from a name to an object."""

from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

from gotchalab.aliasing.memory.contents import Cached, Default, Hidden
from gotchalab.aliasing.memory.heap import ObjectState, Snapshot
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.handles import Handle

_MOST_EXPANSIONS = 200
Hops = tuple[tuple[ObjectState, int], ...]


class Route(NamedTuple):
    call: Call
    name: str
    hops: Hops  # each object passed, with the slot taken out of it
    target: ObjectState

    @property
    def path(self) -> str:
        return self.name + "".join(state.place(slot) for state, slot in self.hops)

    @property
    def default(self) -> str:
        """The parameter, where the way leads through a function's default value."""
        names = (state.name_at(slot) for state, slot in self.hops)
        return next((name for name in names if isinstance(name, Default)), "")

    @property
    def through_library(self) -> bool:
        return any(state.kind == "library" for state, _ in self.hops)

    @property
    def through_module(self) -> bool:
        return any(state.kind == "namespace" for state, _ in self.hops)

    @property
    def through_closure(self) -> bool:
        return not self.default and any(state.kind == "function" for state, _ in self.hops)

    @property
    def is_private(self) -> bool:
        """Whether it goes by a name that a library keeps to itself."""
        names = (state.name_at(slot) for state, slot in self.hops if state.kind == "library")
        return any(isinstance(name, Hidden) or (name or "").startswith("_") for name in names)

    @property
    def is_cached(self) -> bool:
        """Whether it starts at a cached function, and leads into one of its results."""
        return any(isinstance(state.name_at(slot), Cached) for state, slot in self.hops[:1])

    @property
    def is_kept(self) -> bool:
        """Whether it leads to what later calls get too: a default value or a cached result."""
        return any(isinstance(state.name_at(slot), Default | Cached) for state, slot in self.hops)

    @property
    def is_borrowed(self) -> bool:
        """`self` and a closure's variables are a caller's names seen from inside, not further names."""
        return self.name == self.call.receiver or self.name in self.call.code.co_freevars

    @property
    def is_parameter(self) -> bool:
        return any(name == self.name for name, _ in self.call.passed)

    @property
    def handle(self) -> Handle | None:
        return self.call.handles.get(self.name)

    def hops_in_common(self, other: "Route") -> int:
        """How many of their last hops two routes share."""
        pairs = zip(reversed(self.hops), reversed(other.hops), strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    def ends_with(self, other: "Route") -> bool:
        return self.target is other.target and self.hops_in_common(other) == len(other.hops)

    def is_spelled(self, spelled: list[str]) -> bool:
        return not self._match(spelled)[0]

    def likelihood(self, spelled: list[str], running: Call) -> tuple[int, ...]:
        """Sorts first the route that a statement of `running`, which spells out these paths, most likely went by."""
        visible = self.call is running or (self.call.is_script and self.name not in running.names)
        return (
            *self._match(spelled if visible else []),
            not visible,
            self.is_private,
            self.target.number,
            len(self.hops),
        )

    def likelihood_outside(self) -> tuple[int, ...]:
        """The same, for the statement on which the route's own call is waiting."""
        return *self.likelihood(self.call.spelled(), self.call), -self.call.number

    def _match(self, spelled: list[str]) -> tuple[bool, bool, int, int]:
        """Whether none of `spelled` starts this route, whether none is all of it, which one, and the hops left."""
        starts = accumulate((state.place(slot) for state, slot in self.hops), initial=self.name)
        left = {path: len(self.hops) - hops for hops, path in enumerate(starts)}
        found = [
            (False, left[path] > 0, rank, left[path]) for rank, path in enumerate(spelled) if path in left
        ]
        return min(found, default=(True, True, 0, 0))

    def passes(self, subject: Any) -> bool:
        return self.target.subject is subject or any(state.subject is subject for state, _ in self.hops)


class Routes:
    """For one snapshot. The index is built only if it is asked for, which most steps never do."""

    def __init__(self, snapshot: Snapshot, calls: list[Call]) -> None:
        self._snapshot = snapshot
        self._calls = calls
        self.too_many: list[ObjectState] = []  # the objects to which not every route was followed

    @cached_property
    def _holders(self) -> dict[int, list[tuple[ObjectState, int]]]:
        holders = defaultdict(list)
        for state in self._snapshot.states.values():
            for slot, child in state.children:
                holders[id(child)].append((state, slot))
        return holders

    @cached_property
    def _names(self) -> dict[int, list[tuple[Call, str]]]:
        """A recursive function's name for an object counts once."""
        names: dict[int, dict[tuple[str, str], tuple[Call, str]]] = defaultdict(dict)
        for call in reversed(self._calls):
            for name, value in (call.imported | call.names).items():
                names[id(value)].setdefault((call.title, name), (call, name))
        return {key: list(found.values()) for key, found in names.items()}

    def count(self, target: ObjectState) -> int:
        """How many names and objects refer to it."""
        key = id(target.subject)
        return len(self._names.get(key, ())) + len(self._holders.get(key, ()))

    def left_out(self) -> list[str]:
        """The names whose objects are not in the snapshot."""
        snapshot = self._snapshot
        named = (pair for call in self._calls for pair in call.names.items())
        return [
            name
            for name, value in named
            if id(value) not in snapshot.states and snapshot.reader.kind(value) != "value"
        ]

    def to(self, target: ObjectState) -> list[Route]:
        """Shortest first. None passes through an object twice."""
        found = []
        queue: deque[tuple[ObjectState, Hops]] = deque([(target, ())])
        for _ in range(_MOST_EXPANSIONS):
            if not queue:
                break
            state, hops = queue.popleft()
            found += [
                Route(call, name, hops, target) for call, name in self._names.get(id(state.subject), ())
            ]
            passed = {target, *(earlier for earlier, _ in hops)}
            holders = self._holders.get(id(state.subject), [])[:_MOST_EXPANSIONS]
            queue.extend(
                (holder, ((holder, slot), *hops)) for holder, slot in holders if holder not in passed
            )
        if queue and not any(route.through_library for route in found):
            self.too_many.append(target)
        return found

    def nearest(self, target: ObjectState) -> Route | None:
        queue: deque[tuple[ObjectState, Hops]] = deque([(target, ())])
        seen = {target}
        while queue:
            state, hops = queue.popleft()
            for call, name in self._names.get(id(state.subject), ())[-1:]:
                return Route(call, name, hops, target)
            for holder, slot in self._holders.get(id(state.subject), ()):
                if holder not in seen:
                    seen.add(holder)
                    queue.append((holder, ((holder, slot), *hops)))
        return None


def best_known(routes: Iterable[Route]) -> str:
    """The path that the learner knows an object by, which is its oldest."""
    best = min(
        (route for route in routes if not route.through_closure and not route.is_private),
        key=lambda route: (
            not route.default,
            route.through_library,
            route.call.number,
            route.target.number,
            len(route.hops),
        ),
        default=None,
    )
    return best.path if best else ""
