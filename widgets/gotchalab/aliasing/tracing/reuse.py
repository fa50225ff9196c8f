"""One buffer that is yielded or returned again and again, while the caller collects it.

`list(frames())` has no name until it is finished, so the writes are noted as they happen and told afterwards.
"""

import gc
from collections.abc import Iterator
from typing import Any

from gotchalab.aliasing.memory.heap import ObjectState, Snapshot
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.origins import Origins
from gotchalab.aliasing.tracing.records import Write
from gotchalab.aliasing.tracing.routes import Route, Routes


def note_result(caller: Call, callee: Call, result: Any, snapshot: Snapshot) -> None:
    """Remember what a call hands over, alone or in a record. A method that returns `self` hands nothing over."""
    state = snapshot.states.get(id(result))
    if state and result is not callee.names.get(callee.receiver):
        is_record = state.kind in ("mapping", "instance") or issubclass(type(result), tuple)
        caller.received += [result, *(child for _, child in state.children[:3] if is_record)]


def note_write(waiting: list[Call], changed: list[ObjectState], write: Write, snapshot: Snapshot) -> None:
    """Note a write that nobody sees yet, for each call that has already received what it changed."""
    for call in waiting:
        for state in changed:
            if id(state.subject) not in call.rewrites and any(state.subject is got for got in call.received):
                # Looking through all of memory is slow, and once is enough.
                is_listed = not call.rewrites and any(
                    type(holder) is list and id(holder) not in snapshot.states
                    for holder in gc.get_referrers(state.subject)
                )
                call.rewrites[id(state.subject)] = state.subject, write, is_listed


def collected(
    call: Call,
    snapshot: Snapshot,
    sharing: dict[ObjectState, list[ObjectState]],
    routes: Routes,
    origins: Origins,
) -> Iterator[tuple[Write, list[Route]]]:
    """When a statement ends: its first noted write that spoiled what it collected, and the new routes to that."""
    for subject, write, is_listed in call.rewrites.values():
        if state := snapshot.states.get(id(subject)):
            group = [
                other
                for other in (state, *sharing.get(state, ()))
                if any(other.subject is got for got in call.received)
            ]
            times = sum(other.subject is got for other in group for got in call.received)
            found = [
                route
                for other in group
                for route in routes.to(other)
                if origins.of_link(route) is origins.now
            ]
            if times > 1 and (len(found) > 1 or is_listed):
                yield write, found
                return
