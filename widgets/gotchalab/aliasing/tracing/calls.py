"""A call in progress: its names, and what its caller handed it."""

import inspect
import types
from collections import deque
from collections.abc import Iterator
from typing import Any

from gotchalab.aliasing.memory.contents import defaults
from gotchalab.aliasing.memory.edits import edits
from gotchalab.aliasing.memory.heap import Snapshot
from gotchalab.aliasing.tracing.comprehensions import borrowed_names
from gotchalab.aliasing.tracing.handles import Handle, binds_a_handle
from gotchalab.aliasing.tracing.records import SCRIPT, Write
from gotchalab.aliasing.tracing.spelling import Spelling
from gotchalab.aliasing.tracing.statements import Statement

_MOST_RECEIVED = 16


class Call:
    """The script counts as the outermost call."""

    def __init__(self, number: int, frame: types.FrameType, is_method: bool) -> None:
        self.number = number
        self.code = frame.f_code
        self.is_script = self.code.co_name == "<module>"
        self.title = SCRIPT if self.is_script else f"{self.code.co_name.strip('<>')}()"
        first = self.code.co_varnames[0] if self.code.co_argcount else ""
        self.receiver = first if is_method or first == "self" else ""
        self.frame: types.FrameType | None = (
            frame  # None while a generator sleeps, or it could never be freed
        )
        self.names: dict[str, Any] = {}
        self.running: Statement | None = None
        self.has_raised = False  # on `line`, and no other line has run since
        self.statement = Statement(0, 0)  # the one that runs, or ran last
        self.handles: dict[str, Handle] = {}
        self.imported: dict[str, Any] = {}  # the user's modules that the script takes names from
        self.received: deque[Any] = deque(maxlen=_MOST_RECEIVED)  # from the calls that the statement has made
        self.rewrites: dict[int, tuple[Any, Write, bool]] = {}  # see `reuse.py`
        self.spelling: Spelling | None = None  # of the statement, as of the latest step
        self.passed: list[tuple[str, Any]] = []
        self._receiver_object: Any = None
        self._entry: Snapshot | None = None
        self._watched: dict[int, list[str]] = {}  # an object's id -> the parameters that reach it
        self._first_writes: dict[int, int] = {}  # an object's id -> a line, in order of time

    @property
    def line(self) -> int:
        return self.statement.first

    def spelled(self) -> list[str]:
        return self.spelling.paths() if self.spelling else []

    def note_binding(self, name: str) -> None:
        previous = self.handles.pop(name, None)
        if binds_a_handle(self.statement, name):
            sources = self.spelled()
            if previous and previous.sources:  # after `node = node.next`, the old `node` needs spelling out
                start = previous.sources[0]
                sources = [
                    start + path[len(name) :] if path.startswith((f"{name}.", f"{name}[")) else path
                    for path in sources
                ]
            self.handles[name] = Handle(self.statement, sources)

    def read_names(self) -> dict[str, Any]:
        """Refresh the names, and return them as they were."""
        assert self.frame is not None
        found = dict(self.frame.f_globals if self.is_script else self.frame.f_locals)
        before, borrowed = self.names, borrowed_names(self.frame)
        found = {name: value for name, value in found.items() if _is_shown(name) and name not in borrowed}
        found |= {name: before[name] for name in borrowed if name in before}
        # In the order of binding, which `f_locals` does not keep from Python 3.13 on.
        self.names = {name: found[name] for name in before | found if name in found}
        return before

    def note_arguments(self, snapshot: Snapshot) -> None:
        """Leaves out the receiver, default values and the `**` dict: no caller passed those."""
        assert self.frame is not None
        functions = (state.subject for state in snapshot.states.values() if state.kind == "function")
        unpassed = [defaults(function) for function in functions if function.__code__ is self.code]
        plain, rest, keywords = inspect.getargs(self.code)
        given = self.frame.f_locals
        self._receiver_object = given.get(self.receiver)
        for name in plain:
            if name != self.receiver and not any(
                name in held and held[name] is given[name] for held in unpassed
            ):
                self.passed.append((name, given[name]))
        if rest:
            self.passed += [(rest, value) for value in given[rest]]
        if keywords:
            self.passed += [(keywords, value) for value in given[keywords].values()]

    def watch(self, snapshot: Snapshot) -> None:
        """Start comparing. A generator starts anew on each resume, so it is not blamed for its caller's writes."""
        self._entry = snapshot
        for parameter, value in self.passed:
            for state, _ in snapshot.reach(value, avoiding=self._receiver_object):
                self._watched.setdefault(id(state.subject), []).append(parameter)

    def note_write(self, subject: Any, line: int) -> list[str]:
        """The parameters through which the caller handed `subject` over."""
        parameters = self._watched.get(id(subject), [])
        if parameters:
            self._first_writes.setdefault(id(subject), line)
        return parameters

    def written(self) -> dict[int, list[str]]:
        """For the id of each passed object that it has written to, its title and the parameter."""
        return {key: [self.title, self._watched[key][0]] for key in self._first_writes}

    def settle(self, now: Snapshot) -> Iterator[tuple[str, str, int]]:
        """Stop comparing, and give the function, parameter and line of each change that has lasted."""
        lines: dict[str, int] = {}
        for key, line in self._first_writes.items():
            assert self._entry is not None
            if next(edits(self._entry.states[key].subject, self._entry, now), None):
                for parameter in self._watched[key]:
                    lines.setdefault(parameter, line)
        self._entry, self._watched, self._first_writes = None, {}, {}
        return ((self.code.co_name, parameter, line) for parameter, line in lines.items())


def _is_shown(name: object) -> bool:
    return type(name) is str and name.isidentifier() and not (name.startswith("__") and name.endswith("__"))
