"""The names that a step set, and what each now has in common with others."""

from typing import Any

from gotchalab.aliasing.memory import values
from gotchalab.aliasing.memory.contents import FROZEN
from gotchalab.aliasing.memory.heap import ObjectState
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.records import Binding
from gotchalab.aliasing.tracing.routes import best_known
from gotchalab.aliasing.tracing.writes import Transition

_MOST_TOLD = 6


def changed_names(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    changed = [name for name in now if name not in before or not values.same(before[name], now[name])]
    return changed + [name for name in before if name not in now]


class Bindings:
    def __init__(self, transition: Transition) -> None:
        self._before, self._after, _, self._sharing, self._routes = transition

    def of(self, call: Call, changed: list[str], before: dict[str, Any]) -> list[Binding]:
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

    def _shared_inside(self, state: ObjectState, call: Call, name: str) -> list[str]:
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

    def _other_way(self, states: list[ObjectState], call: Call, name: str) -> str:
        routes = (route for state in states[:_MOST_TOLD] for route in self._routes.to(state))
        return best_known(route for route in routes if (route.call, route.name) != (call, name))
