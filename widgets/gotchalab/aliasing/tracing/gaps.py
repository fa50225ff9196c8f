"""Names what a step could not compare."""

from collections.abc import Iterator

from gotchalab.aliasing.memory import native
from gotchalab.aliasing.memory.heap import ObjectState
from gotchalab.aliasing.tracing.routes import Route
from gotchalab.aliasing.tracing.writes import Transition
from gotchalab.words import code, verbatim


class Gaps:
    def __init__(self) -> None:
        self._named: set[int] = set()
        self._open: dict[int, ObjectState] = {}  # with a gap, and not named yet

    def sentences(self, transition: Transition) -> Iterator[str]:
        _, after, fresh, _, routes = transition
        self._open |= {
            state.number: state for state in fresh if state.gap and state.number not in self._named
        }
        for number, state in list(self._open.items()):
            if after.states.get(id(state.subject)) is not state:
                del self._open[number]
            # An iterator or a file that only one thing refers to cannot show a write to another.
            elif routes.count(state) > 1 or not native.is_iterator(type(state.subject)):
                self._named.add(self._open.pop(number).number)
                if route := routes.nearest(state):
                    yield _sentence(route, state.gap)
        for state in after.states.values() if not after.complete else ():
            if state.number not in self._named and after.is_cut_short(state):
                self._named.add(state.number)
                if route := routes.nearest(state):
                    yield f"Not all of {code(route.name)} was compared, because it holds too many objects."
        for name in routes.left_out() if not after.complete else ():
            yield f"{code(name)} was not compared, because there were too many objects before it."
        for state in routes.too_many:
            yield f"Not every way to a changed {verbatim(state.type_name)} was followed, because there are too many."


def _sentence(route: Route, gap: str) -> str:
    """What lies inside a library's object goes by that object's name."""
    for at, (state, _) in enumerate(route.hops):
        if state.kind == "library":
            path = route._replace(hops=route.hops[:at]).path
            return f"Not all of {code(path)} was compared, because part of this {verbatim(state.type_name)} {gap}."
    return (
        f"Not all of {code(route.path)} was compared, because this {verbatim(route.target.type_name)} {gap}."
    )
