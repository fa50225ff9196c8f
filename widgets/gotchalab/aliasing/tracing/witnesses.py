"""Which of the other routes to a changed object are really a second name for it."""

from itertools import combinations

from gotchalab.aliasing.memory import training
from gotchalab.aliasing.memory.edits import Edit
from gotchalab.aliasing.tracing.handles import is_read_from
from gotchalab.aliasing.tracing.origins import Origins
from gotchalab.aliasing.tracing.routes import Route

_MOST_COMPARED = 30


class Witnesses:
    def __init__(self, origins: Origins) -> None:
        self._origins = origins

    def of(
        self, taken: Route, routes: list[Route], edit: Edit, is_argument: bool
    ) -> tuple[Route, list[Route]]:
        """The route that `taken` is short for, and those of `routes` that see the write besides."""
        way, rest = self._behind_handles(taken, [route for route in routes if route is not taken], edit)
        rest = [route for route in rest if not _is_passing(route) and not _is_same_variable(way, route)]
        if way.through_library:  # a library's insides refer to each other in many ways
            rest = [route for route in rest if not route.is_private]
        owned = 0 if _is_node(way, rest) else _hops_from_owner(way)
        if owned is None:
            return way, _without_repeats(way, rest, [])
        to_owner = [
            route for route in rest if route.target is way.target and way.hops_in_common(route) >= owned
        ]
        rest = _without_repeats(way, [route for route in rest if route not in to_owner], to_owner)
        to_owner = [route for route in to_owner if not route.is_borrowed][:_MOST_COMPARED]
        if is_argument:
            return way, [route for route in to_owner if not route.through_library] + rest
        if way.is_borrowed and to_owner:  # `self` is whichever of them the caller went by
            way = min(to_owner, key=Route.likelihood_outside)
        pairs = combinations(dict.fromkeys([way, *to_owner]), 2)
        mistaken = {route: None for pair in pairs if self._look_separate(*pair, to_owner) for route in pair}
        return way, [route for route in mistaken if route is not way] + rest

    def _behind_handles(self, way: Route, rest: list[Route], edit: Edit) -> tuple[Route, list[Route]]:
        """Writing through a handle is writing through the route that it was taken from."""
        while handle := way.handle:
            sources = [
                route
                for route in rest
                if (route.call, route.name) != (way.call, way.name)
                and (route.target is not way.target or way.hops_in_common(route) == len(way.hops))
                and (handle.is_loop_variable or (route.target is way.target and not route.through_module))
            ]
            source = min(sources, key=lambda route: route.likelihood(handle.sources, way.call), default=None)
            if source is None or not (
                source.is_spelled(handle.sources) or (handle.is_loop_variable and source.hops)
            ):
                return way, rest
            way, rest = source, [route for route in rest if route is not source]
        filled = next((route for route in rest if self._is_being_filled(way, route, edit)), None)
        return way, [route for route in rest if not (filled and route.hops[-1:] == filled.hops[-1:])]

    def _is_being_filled(self, way: Route, other: Route, edit: Edit) -> bool:
        """Whether each turn of a loop makes a new object, puts it in its place, and then adds to it."""
        if (
            way.hops
            or not other.hops
            or other.target is not way.target
            or edit.verb not in ("added", "created")
        ):
            return False
        made, named = self._origins.of_object(way.target), self._origins.of_link(way)
        return (
            made is named
            and bool(made.statement.loops)
            and self._origins.of_link(other).statement.loops == made.statement.loops
        )

    def _look_separate(self, a: Route, b: Route, routes: list[Route]) -> bool:
        """Whether two routes to an object that looks after itself could be taken for two objects.

        An object with a name and a place in a dict or two is only registered there.
        """
        shared = a.hops_in_common(b)
        holders = [route.hops[-shared - 1][0] if len(route.hops) > shared else None for route in (a, b)]
        if any(route.is_kept for route in (a, b)):
            return True
        if holders[0] is holders[1]:
            if holders[0] is None:
                return not (a.is_parameter or b.is_parameter or a.is_borrowed or b.is_borrowed)
            return holders[0].kind in ("sequence", "mapping", "module") and not a.through_library
        lent = [self._origins.of_link(route).statement for route in routes if route.through_library]
        in_model = any(holder and holder.kind == "module" for holder in holders)
        for route, holder in zip((a, b), holders, strict=True):
            if not holder or holder.kind not in ("sequence", "mapping") or route.through_library:
                continue
            if any(statement.position_of(route.name) is not None for statement in lent):
                continue  # the list of parameters that an optimizer was given
            is_saved_weight = in_model and training.is_parameter(a.target.subject) and not shared
            if is_saved_weight or self._origins.of_link(route, shared).statement.copies:
                return True
        return False


def _hops_from_owner(way: Route) -> int | None:
    """How far the target lies inside an object that looks after itself: a parameter, a library's, or `self`."""
    states = [*(state for state, _ in way.hops), way.target]
    for hops, state in enumerate(reversed(states)):
        if state.kind in ("library", "module") or training.is_parameter(state.subject):
            return hops
    return len(way.hops) if way.name == way.call.receiver else None


def _is_node(way: Route, others: list[Route]) -> bool:
    """Whether the target is linked to others of its class. A list's `head` and `tail` may well be one node."""
    held = (child for _, child in way.target.children)
    holders = (route.hops[-1][0].subject for route in (way, *others) if route.hops)
    cls = type(way.target.subject)
    return way.target.kind == "instance" and any(type(other) is cls for other in (*held, *holders))


def _is_passing(route: Route) -> bool:
    """A loop variable is no second name, and nor is a handle that is never read again."""
    if not (handle := route.handle):
        return False
    return handle.is_loop_variable or not is_read_from(route.call.line, route.name, handle.statement.scope)


def _is_same_variable(way: Route, other: Route) -> bool:
    """A closure's variable is its maker's, and `from settings import DEBUG` gives no new name."""
    if way.name in way.call.code.co_freevars and other.name == way.name and other.hops == way.hops:
        return True
    if len(other.hops) <= len(way.hops) or way.hops_in_common(other) < len(way.hops):
        return False
    holder, slot = other.hops[-len(way.hops) - 1]
    if holder.name_at(slot) != way.name or other.default:
        return False
    return holder.kind == "function" or (holder.kind == "namespace" and way.call.is_script)


def _without_repeats(way: Route, routes: list[Route], to_owner: list[Route]) -> list[Route]:
    """One spelling of each: `self.rows` and the caller's `table.rows` are the same route."""
    if way.is_borrowed:
        inside = [route for route in routes if (route.call, route.name) == (way.call, way.name)]
        routes = [
            route for route in routes if route in inside or not any(route.ends_with(own) for own in inside)
        ]
    else:
        inside = []
    everything = [way, *routes, *to_owner]
    return [
        route
        for route in routes
        if route in inside
        or not route.is_borrowed
        or not any(other.ends_with(route) and other.call.number < route.call.number for other in everything)
    ]
