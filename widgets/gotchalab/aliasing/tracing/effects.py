"""What a step did: the objects it wrote to, who else sees that, and the names it set."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from gotchalab.aliasing.memory import values
from gotchalab.aliasing.memory.contents import FROZEN
from gotchalab.aliasing.memory.edits import Edit, edits
from gotchalab.aliasing.memory.heap import Snapshot, State
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.records import Binding, Mark, Other, Write
from gotchalab.aliasing.tracing.routes import Route, Routes
from gotchalab.aliasing.tracing.statements import Statement

_MOST_EDITS = 40  # of one object
_MOST_EXPLAINED = 40  # objects in one step
_MOST_TOLD = 6


class Effects:
    def __init__(
        self,
        before: Snapshot,
        after: Snapshot,
        sharing: dict[State, list[State]],
        calls: list[Call],
        writers: list[Call],
        statement: Statement,
    ) -> None:
        self._before, self._after = before, after
        self._sharing = sharing
        self._calls = calls
        self._statement = statement
        self._routes = Routes(after, calls)
        touched = (state for key, state in after.states.items() if before.states.get(key, state) is not state)
        found = {state: list(islice(edits(state.subject, before, after), _MOST_EDITS)) for state in touched}
        self._edits: dict[State, list[Edit]] = {state: some for state, some in found.items() if some}
        self._arguments: dict[State, list[str]] = {}
        for state in self._edits:
            for call in writers:
                if parameters := call.note_write(state.subject, statement.first):
                    self._arguments[state] = [call.title, parameters[0]]

    def marks(self) -> list[Mark]:
        return [
            Mark(
                number=state.number,
                slots=[slot for edit in some for slot in (edit.cells if state.numbers else edit.slots[:200])],
                added=all(edit.verb in ("added", "created") for edit in some),
            )
            for state, some in self._edits.items()
        ]

    def writes(self) -> list[Write]:
        """Those that others see come first. Arrays that changed together through one memory are one write."""
        # A closure's variable shows as a name being set, not as a write to the function.
        states = sorted(self._edits, key=lambda state: state not in self._arguments)[:_MOST_EXPLAINED]
        routes = {state: self._routes.to(state) for state in states if state.kind != "function"}
        ranked = sorted(
            (route for some in routes.values() for route in some),
            key=lambda route: self._routes.likelihood(route, self._statement),
        )
        writes = []
        for route in ranked:
            if route.target in routes:
                group = [route.target, *self._sharing.get(route.target, ())]
                others = [other for state in group for other in routes.pop(state, ()) if other is not route]
                argument = next((self._arguments[state] for state in group if state in self._arguments), [])
                writes.append(self._write(route, _further(route, others), argument))
        return sorted(writes, key=lambda write: not (write["also"] or write["argument"]))[:_MOST_TOLD]

    def _write(self, route: Route, others: list[Route], argument: list[str]) -> Write:
        first, *rest = self._edits[route.target]
        running = self._calls[-1]
        twins = any(other.name == route.name and other.call is route.call for other in others)
        others.sort(key=lambda other: (not other.default, other.call is running and bool(argument)))
        return Write(
            path=route.path,
            certain=not twins or self._statement.position_of(route.path) is not None,
            noun=route.target.type_name,
            verb=first.verb,
            place=first.place,
            before=first.before,
            after=first.after,
            count=first.extent + len(rest),
            twin=self._twin_of_inserted(route, first),
            also=[
                Other(
                    path=other.path,
                    owner="" if other.call is running else other.call.title,
                    default=other.default,
                    storage=other.target is not route.target,
                )
                for other in others[:_MOST_TOLD]
            ],
            argument=argument,
        )

    def _twin_of_inserted(self, route: Route, edit: Edit) -> str:
        inserted = dict(route.target.children).get(edit.slots[0]) if len(edit.slots) == 1 else None
        if id(inserted) not in self._before.states:
            return ""
        routes = (
            self._routes.to(self._after.states[id(inserted)]) if id(inserted) in self._after.states else []
        )
        return _best_known(other for other in routes if not other.passes(route.target.subject))

    def bindings(self, call: Call, before: dict[str, Any]) -> list[Binding]:
        now = call.names
        changed = [name for name in now if name not in before or not values.same(before[name], now[name])]
        changed += [name for name in before if name not in now]
        return [self._binding(call, name, before.get(name)) for name in changed[:_MOST_TOLD]]

    def _binding(self, call: Call, name: str, previous: Any) -> Binding:
        state = self._after.states.get(id(call.names.get(name)))
        left = self._after.states.get(id(previous))
        return Binding(
            name=name,
            scope=call.number,
            text=self._after.preview(call.names[name], 44) if name in call.names else "",
            noun=state.type_name if state else "",
            new=state is not None and id(state.subject) not in self._before.states,
            twin=self._other_way([state] if state else [], call, name),
            shares=self._other_way(self._sharing.get(state, []) if state else [], call, name),
            inner=self._shared_inside(state, call, name) if state else [],
            left=self._other_way([left] if left else [], call, name),
        )

    def _shared_inside(self, state: State, call: Call, name: str) -> list[str]:
        """What a shallow copy, `[row] * 3` or `state_dict()` leaves in common."""
        first_slots: dict[int, int] = {}
        for slot, child in (
            state.children[:_MOST_TOLD] if state.kind in ("sequence", "mapping", "instance") else ()
        ):
            held = self._after.states.get(id(child))
            if held is None or issubclass(type(child), FROZEN):
                continue
            if first_slots.setdefault(id(child), slot) != slot:
                return [name + state.place(first_slots[id(child)]), name + state.place(slot)]
            if other := self._other_way([held, *self._sharing.get(held, ())], call, name):
                return [name + state.place(slot), other]
        return []

    def _other_way(self, states: list[State], call: Call, name: str) -> str:
        routes = (route for state in states[:_MOST_TOLD] for route in self._routes.to(state))
        return _best_known(route for route in routes if (route.call, route.name) != (call, name))


def _best_known(routes: Iterable[Route]) -> str:
    """The oldest name is the one that the learner knows an object by."""
    best = min(
        (route for route in routes if not route.through_closure),
        key=lambda route: (not route.default, route.call.number, route.target.number, len(route.hops)),
        default=None,
    )
    return best.path if best else ""


def _further(taken: Route, others: list[Route]) -> list[Route]:
    """Leaves out the ways that are only `taken` as seen from outside a method or closure."""
    others = [other for other in others if not other.is_borrowed]
    if taken.name == taken.call.receiver:
        outside = next((other for other in others if other.passes(taken.call.names[taken.name])), None)
        return [other for other in others if other is not outside]
    if taken.is_borrowed:
        return [other for other in others if not other.through_closure and other.name != taken.name]
    return others
