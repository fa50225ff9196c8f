"""Follows the interpreter through the learner's code, and reports a step after each statement."""

import ast
import dis
import inspect
import linecache
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from types import FrameType
from typing import Any, NoReturn

from gotchalab.aliasing.memory import arrays, values
from gotchalab.aliasing.memory.contents import Reader
from gotchalab.aliasing.memory.heap import Budget, Heap, ObjectState, Snapshot
from gotchalab.aliasing.tracing import asides, resizing, reuse
from gotchalab.aliasing.tracing.bindings import Bindings, changed_names
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.cards import Drawing
from gotchalab.aliasing.tracing.comprehensions import borrowed_names
from gotchalab.aliasing.tracing.gaps import Gaps
from gotchalab.aliasing.tracing.imports import Imports
from gotchalab.aliasing.tracing.origins import Origins
from gotchalab.aliasing.tracing.records import FILENAME, MOST_DEPTH, Event, HeapObject, TraceStep
from gotchalab.aliasing.tracing.routes import Routes
from gotchalab.aliasing.tracing.spelling import Spelling
from gotchalab.aliasing.tracing.statements import Statements
from gotchalab.aliasing.tracing.writes import Transition, Writes
from gotchalab.words import clipped, code

_BUDGET = Budget(objects=1_000, items_each=10_000, items=100_000, array_bytes=16 * 2**20, library_objects=400)
_CALLS_SHOWN = 3
_NOT_ERRORS = (StopIteration, StopAsyncIteration, GeneratorExit, SystemExit)


class Observer:
    """Runs one program on the current thread. It starts no process or thread, and keeps no clock.

    `send` takes a kind of message and its content. `stop` takes a reason, and must end the program.
    """

    def __init__(
        self, source: str, most_steps: int, send: Callable[[str, Any], None], stop: Callable[[str], NoReturn]
    ) -> None:
        self._source = source
        self._statements = Statements(source)
        self._imports = Imports(self._statements.tree)
        self._steps_left = most_steps
        self._send, self._stop = send, stop
        self._reader = Reader(mentioned=self._imports.mentioned)
        self._heap = Heap(_BUDGET, self._reader)
        self._origins, self._gaps = Origins(), Gaps()
        self._drawing = Drawing(self._heap.latest)
        self._calls: list[Call] = []
        self._numbers = count()
        self._sent: dict[int, HeapObject] = {}
        self._names: dict[str, Any] = {}
        self._unchecked: set[str] = set()
        self._aside: Call | None = None  # a call in one of the user's other files, while it runs
        self._passed_aside: dict[int, list[str]] = {}  # what such calls have changed since the last step

    def run(self, names: dict[str, Any]) -> str:
        """Run the program with these globals. Returns "exit" if it called `sys.exit()`."""
        self._names = names
        tree = ast.parse(self._source)
        if "resize" in self._imports.mentioned:
            tree = resizing.Redirect().visit(tree)
            names[resizing.HELPER] = self._resize
        program = compile(tree, FILENAME, "exec", dont_inherit=True)
        linecache.cache[FILENAME] = (len(self._source), None, self._source.splitlines(True), FILENAME)
        tracing = sys.gettrace()
        try:
            sys.settrace(self.on_call)
            try:
                exec(program, names)
            finally:
                was_replaced = sys.gettrace() != self.on_call
                sys.settrace(tracing)
        except SystemExit:
            return "exit"
        except BaseException as error:
            self._send("error", [_last_line(error), describe(error)])
        else:
            if was_replaced:
                self._tell_unchecked(
                    "The last lines were not checked, because the program turned tracing off."
                )
        return ""

    def finish(self, reason: str) -> None:
        """Report the changes that the unfinished calls have made so far, and how the program ended."""
        for call in reversed(self._calls):
            self._settle(call, self._heap.latest)
        self._send("end", [reason, _shared_names(self._names)])

    def on_other_thread(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        """For `threading.settrace`."""
        if frame.f_code.co_filename != FILENAME or not self._statements.is_function(frame.f_code):
            return None
        call = self._aside_call(frame, frame.f_code.co_firstlineno in self._statements.methods)
        self._tell_unchecked(
            f"Only the arguments of {code(call.title)} were compared, because it ran on another thread."
        )
        return (
            asides.follow(frame, call, Heap(_BUDGET, self._reader), 0, self._settle) if call.passed else None
        )

    def on_call(self, frame: FrameType, _event: str, _arg: Any) -> Any:
        """For `sys.settrace`: follows the script and its functions. All else is part of the line that runs it."""
        if frame.f_code.co_filename != FILENAME:
            is_own = not values.is_library(frame.f_globals.get("__name__") or "builtins")
            return self._on_other_file(frame) if is_own and self._calls and not self._aside else None
        # Class bodies, comprehensions, annotations and type parameters can have frames too.
        if self._calls and not self._statements.is_function(frame.f_code):
            return None
        if len(self._calls) > MOST_DEPTH:
            self._stop("depth")
        first = frame.f_code.co_firstlineno
        resumed: Call | None = getattr(frame.f_trace, "call", None)
        call = resumed or Call(next(self._numbers), frame, first in self._statements.methods)
        call.frame = frame
        call.statement = self._statements.at(frame.f_lineno if resumed else first)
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

    def _on_other_file(self, frame: FrameType) -> Any:
        function = frame.f_code
        is_ours = frame.f_globals["__name__"].startswith("gotchalab.")
        if (
            is_ours
            or not function.co_flags & inspect.CO_OPTIMIZED
            or "<" in function.co_filename[:1] + function.co_name
        ):
            return None
        call = self._aside_call(frame, function.co_varnames[:1] == ("cls",))
        call.passed = [(name, value) for name, value in call.passed if id(value) in self._heap.latest.states]
        if not call.passed:
            return None
        self._aside = call

        def done(call: Call, snapshot: Snapshot) -> None:
            self._passed_aside |= call.written()
            self._settle(call, snapshot)
            self._aside = None

        return asides.follow(frame, call, Heap(_BUDGET, self._reader), self._calls[-1].line, done)

    def _aside_call(self, frame: FrameType, is_method: bool) -> Call:
        call: Call | None = getattr(frame.f_trace, "call", None)
        if call is None:
            call = Call(next(self._numbers), frame, is_method)
            call.note_arguments(self._heap.latest)
            call.frame = None
        return call

    def _resize(self, subject: Any) -> Any:
        snapshot = self._heap.latest
        return resizing.method(
            subject, Transition(snapshot, snapshot, [], _sharing(snapshot), Routes(snapshot, self._calls))
        )

    def _tell_unchecked(self, sentence: str) -> None:
        if sentence not in self._unchecked:
            self._unchecked.add(sentence)
            self._send("unchecked", sentence)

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
        call.running, call.statement = None if isinstance(statement.node, ast.Try) else statement, statement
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
        self._settle(call, self._heap.latest)
        self._calls.pop()
        call.frame = None
        if self._calls:
            reuse.note_result(self._calls[-1], call, value, self._heap.latest)
            self._send("at", self._calls[-1].line)

    def _settle(self, call: Call, snapshot: Snapshot) -> None:
        for mutation in call.settle(snapshot):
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
        script.imported = self._imports.own_sources()
        # What changed on the way into a call was done by the caller's line.
        is_entry = event in ("call", "resume")
        writers = calls[:-1] if is_entry else calls
        if not is_entry and not running.rewrites:
            running.received.clear()
        before, after = self._heap.latest, self._heap.snapshot(_roots(calls, result))
        fresh = [state for key, state in after.states.items() if before.states.get(key) is not state]
        sharing = _sharing(after)
        transition = Transition(before, after, fresh, sharing, Routes(after, calls))

        self._origins.note_objects(fresh, before, after, writers[-1].statement)
        changed = {call: changed_names(names, call.names) for call, names in were.items()}
        for call in calls:
            call.spelling = Spelling(call.statement, (were.get(call, {}), call.names, script.names), after)
            for name in changed.get(call, ()):
                self._origins.note_name(call, name)
                call.note_binding(name)
        writes = Writes(transition, writers, self._origins, self._imports, self._passed_aside)
        rebound = [
            name for name in changed[writers[-1]] if name in were[writers[-1]] and name in writers[-1].names
        ]
        told = writes.told(rebound, ends_statement=not is_entry)
        self._passed_aside = {}
        if not is_entry:
            running.received.clear()
            running.rewrites.clear()
        for sentence in self._gaps.sentences(transition):
            self._tell_unchecked(sentence)

        drawing = self._drawing
        drawing.advance(transition, writes.focus)
        scopes = [
            drawing.scope(call, result if call is running else {})
            for call in [script, *calls[1:][-_CALLS_SHOWN:]]
        ]
        marks = writes.marks()
        cards = {card["number"]: card for card in drawing.cards(scopes, marks, told)}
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
                for found in Bindings(transition).of(call, changed[call], were[call])
            ],
            writes=told,
            marks=[mark for mark in marks if mark["number"] in cards or len(marks) < 200],
            drawn=list(cards),
            cards=[card for number, card in cards.items() if card != self._sent.get(number)],
            links=sorted(link for link in links if all(number in cards for number in link)),
            complete=after.complete,
            printed="",
        )
        self._sent = cards
        self._send("step", step)
        for call in calls:  # or the objects of this step would outlive it
            call.spelling = None


def _roots(calls: list[Call], result: dict[str, Any]) -> Iterator[Any]:
    """What the running call refers to comes first, in case there is too much."""
    yield from result.values()
    for call in [calls[-1], *calls[:-1]]:
        yield from call.names.values()
        yield from (value for _, value in call.passed)
        yield from call.received
    yield from calls[0].imported.values()


def _sharing(snapshot: Snapshot) -> dict[ObjectState, list[ObjectState]]:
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


def _shared_names(names: dict[str, Any]) -> dict[str, Any]:
    """Which object each top-level name refers to, and which of those overlap in memory."""
    objects: dict[int, int] = defaultdict(lambda: len(objects))
    named = {
        name: objects[id(value)]
        for name, value in names.copy().items()
        if type(name) is str and name not in (resizing.HELPER, "__file__")
    }
    found = {
        named[name]: arrays.read(names[name], 0) for name in named if arrays.is_array_type(type(names[name]))
    }
    footprints = {number: numbers.footprint for number, numbers in found.items() if numbers.footprint}
    return {"objects": named, "overlaps": list(arrays.overlapping(footprints))}


def _last_line(error: BaseException) -> int:
    line, entry = 0, error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == FILENAME:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line


def describe(error: BaseException) -> str:
    try:
        message = clipped(" ".join(str(error)[:1000].split()), 200)
    except Exception:  # the learner's own __str__ may be what is broken
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
