"""Calls on another thread or in the user's other files: their lines are no steps, but their arguments are compared."""

from collections.abc import Callable
from types import FrameType
from typing import Any

from gotchalab.aliasing.memory.edits import edits
from gotchalab.aliasing.memory.heap import Heap, Snapshot
from gotchalab.aliasing.tracing.calls import Call


def follow(
    frame: FrameType, call: Call, heap: Heap, line: int, done: Callable[[Call, Snapshot], None]
) -> Any:
    """A trace function for `frame`. Changes are put down to `line`, or if that is 0, to the frame's own lines."""
    call.watch(heap.snapshot(value for _, value in call.passed))
    running = line or frame.f_lineno
    frame.f_trace_lines = not line

    def on_event(frame: FrameType, event: str, _arg: Any) -> Any:
        nonlocal running
        before = heap.latest
        after = heap.snapshot([state.subject for state in before.states.values()])
        for key, state in before.states.items():
            if after.states.get(key) is not state and next(edits(state.subject, before, after), None):
                call.note_write(state.subject, running)
        running = line or frame.f_lineno
        if event == "return":
            done(call, after)
        return frame.f_trace

    on_event.call = call  # type: ignore[attr-defined]
    return on_event
