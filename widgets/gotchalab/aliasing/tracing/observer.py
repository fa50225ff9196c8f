"""Follows the interpreter through the learner's code, and reports a step after each statement."""

import ast
import dis
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from types import FrameType
from typing import Any, NoReturn

from gotchalab.aliasing.memory import arrays
from gotchalab.aliasing.memory.contents import Reader
from gotchalab.aliasing.memory.heap import Budget, Heap, Snapshot, State
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.cards import Drawing
from gotchalab.aliasing.tracing.comprehensions import borrowed_names
from gotchalab.aliasing.tracing.effects import Effects
from gotchalab.aliasing.tracing.records import FILENAME, MOST_DEPTH, Event, HeapObject, TraceStep
from gotchalab.aliasing.tracing.statements import Statements
from gotchalab.words import clipped

_BUDGET = Budget(objects=1_000, items_each=10_000, items=100_000, array_bytes=16 * 2**20)
_CALLS_SHOWN = 3
_NOT_ERRORS = (StopIteration, StopAsyncIteration, GeneratorExit, SystemExit)


class Observer:
    """`send` takes a kind of message and its content. `stop` takes a reason, and ends the process."""

    def __init__(
        self, source: str, most_steps: int, send: Callable[[str, Any], None], stop: Callable[[str], NoReturn]
    ) -> None:
        self._statements = Statements(source)
        self._steps_left = most_steps
        self._send, self._stop = send, stop
        self._heap = Heap(_BUDGET, Reader())
        self._calls: list[Call] = []
        self._numbers = count()
        self._sent: dict[int, HeapObject] = {}

    def on_call(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        """For `sys.settrace`: follows the script and its functions. All else is part of the line that runs it."""
        code = frame.f_code
        if code.co_filename != FILENAME:
            return None
        # Class bodies, comprehensions, annotations and type parameters can have frames too.
        if self._calls and not self._statements.is_function(code):
            return None
        if len(self._calls) > MOST_DEPTH:
            self._stop("depth")
        resumed: Call | None = getattr(frame.f_trace, "call", None)
        call = resumed or Call(next(self._numbers), frame, code.co_firstlineno in self._statements.methods)
        call.frame = frame
        call.line = self._statements.at(frame.f_lineno if resumed else code.co_firstlineno).first
        self._calls.append(call)
        if not call.is_script:
            self._step("resume" if resumed else "call")
            if not resumed:
                call.note_arguments(self._heap.latest)
            call.watch(self._heap.latest)

        def on_event(frame: FrameType, event: str, arg: Any) -> Any:
            if event == "line" and not borrowed_names(frame):
                self._on_line(call, frame.f_lineno)
            elif event == "return":
                self._on_return(call, frame, arg)
            elif event == "exception" and not issubclass(arg[0], _NOT_ERRORS):
                self._step("raise", text=describe(arg[1]))
                call.running, call.has_raised = None, True
            return frame.f_trace

        on_event.call = call  # type: ignore[attr-defined]
        return on_event

    def finish(self) -> None:
        """Report the changes that the unfinished calls have made so far."""
        for call in reversed(self._calls):
            self._settle(call)

    def _on_line(self, call: Call, line: int) -> None:
        """A line event comes before its line runs, so it is the moment to report the one before."""
        statement = self._statements.at(line)
        if call.running == statement and not statement.is_one_line_loop:
            return
        if call.has_raised and statement.first == call.line:  # Python is tidying up after the line
            return
        call.has_raised = False
        if call.running:
            self._step("line", next_line=statement.first)
        call.running, call.line = None if isinstance(statement.node, ast.Try) else statement, statement.first
        self._send("at", call.line)

    def _on_return(self, call: Call, frame: FrameType, value: Any) -> None:
        """Python also sends this event when a generator yields, and when an exception leaves a call."""
        instruction = dis.opname[frame.f_code.co_code[frame.f_lasti]]
        returns = instruction.startswith("RETURN") and not call.is_script
        if instruction in ("YIELD_VALUE", "RESUME") and call.running:
            self._step("yield", result={"yields": value})
            if call.running.source.lstrip().startswith("yield ") and "yield from" not in call.running.source:
                call.running = None  # nothing of the line is left to do on waking
        else:
            explicit = call.running and (
                call.running.position_of("return") is not None or call.title == "lambda()"
            )
            if call.running and not (returns and explicit):
                self._step("line")
            if returns:
                self._step("return", result={"returns": value})
        self._settle(call)
        self._calls.pop()
        call.frame = None
        if self._calls:
            self._send("at", self._calls[-1].line)

    def _settle(self, call: Call) -> None:
        for mutation in call.settle(self._heap.latest):
            self._send("mutation", mutation)

    def _step(
        self, event: Event, next_line: int = 0, result: dict[str, Any] | None = None, text: str = ""
    ) -> None:
        if not self._steps_left:
            self._stop("steps")
        self._steps_left -= 1
        calls, result = self._calls, result or {}
        running, script = calls[-1], calls[0]
        # Only `global` and `nonlocal` can set a name of a call that is not running.
        were = {
            call: call.read_names()
            for call in calls
            if call in (running, script) or call.code.co_cellvars or call is calls[-2]
        }
        roots = [*result.values()]
        for call in [running, *calls[:-1]]:
            roots += [*call.names.values(), *(value for _, value in call.passed)]
        before, after = self._heap.latest, self._heap.snapshot(roots)
        sharing = _sharing(after)

        # What changed on the way into a call was done by the caller's line.
        writers = calls[:-1] if event in ("call", "resume") else calls
        effects = Effects(before, after, sharing, calls, writers, self._statements.at(writers[-1].line))
        drawing = Drawing(after, sharing)
        scopes = [
            drawing.scope(call, result if call is running else {})
            for call in [script, *calls[1:][-_CALLS_SHOWN:]]
        ]
        marks = effects.marks()
        cards = {card["number"]: card for card in drawing.cards(scopes, [mark["number"] for mark in marks])}
        links = [[a.number, b.number] for a, others in sharing.items() for b in others if a.number < b.number]
        step = TraceStep(
            event=event,
            line=running.line,
            next_line=next_line,
            value=text or "".join(after.preview(value, 50) for value in result.values()),
            scopes=scopes,
            depth=len(calls) - 1,
            bindings=[
                found
                for call in dict.fromkeys([running, script])
                for found in effects.bindings(call, were[call])
            ],
            writes=effects.writes(),
            marks=[mark for mark in marks if mark["number"] in cards or len(marks) < 200],
            drawn=list(cards),
            cards=[card for number, card in cards.items() if card != self._sent.get(number)],
            links=sorted(link for link in links if all(number in cards for number in link)),
            complete=after.complete,
            printed="",
        )
        self._sent = cards
        self._send("step", step)


def _sharing(snapshot: Snapshot) -> dict[State, list[State]]:
    """For each array, the others that overlap it."""
    states = snapshot.states
    footprints = {
        key: state.numbers.footprint
        for key, state in states.items()
        if state.numbers and state.numbers.footprint
    }
    sharing = defaultdict(list)
    for a, b in arrays.overlapping(footprints):
        sharing[states[a]].append(states[b])
        sharing[states[b]].append(states[a])
    return dict(sharing)


def describe(error: BaseException) -> str:
    try:
        message = clipped(" ".join(str(error)[:1000].split()), 200)
    except Exception:  # the learner's own __str__ may be what is broken
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
