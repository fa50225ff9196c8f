"""Everything that one traced program reported, as plain data."""

from dataclasses import dataclass, field
from typing import Any

from gotchalab.aliasing.tracing.records import SCRIPT, Other, TraceStep, Write
from gotchalab.words import plain


@dataclass(frozen=True)
class Mutation:
    """A call that ended with something changed that its caller had passed.

    Attributes:
        function: The function's name.
        parameter: The parameter through which it got the object.
        line: The line that first changed it.
    """

    function: str
    parameter: str
    line: int


@dataclass(frozen=True)
class SharedWrite:
    """A write that another path sees.

    Attributes:
        line: The line that wrote.
        written: The path by which it wrote.
        also: The other paths that see the change.
        began: The line on which the sharing began, which is usually the one to mend.
    """

    line: int
    written: str
    also: tuple[str, ...]
    began: int


@dataclass(frozen=True, repr=False)
class Outcome:
    """What the picture is drawn from. Users get it as a `Run`."""

    source: str
    stdout: str = ""
    mutations: tuple[Mutation, ...] = ()
    _error: str = ""
    _stopped: str = ""
    _is_finished: bool = False
    _unchecked: list[str] = field(default_factory=list)
    _last_line: int = 0
    _last_output: str = ""
    _steps: list[TraceStep] = field(default_factory=list)
    _ending: dict[str, Any] | None = None
    _origin: str = "Measured here, by running the code"

    @property
    def shared_writes(self) -> tuple[SharedWrite, ...]:
        """Each write that another path sees, in order. Repeats are listed once."""
        writes = (write for step in self._steps for write in step["writes"] if write["also"])
        return tuple(dict.fromkeys(map(_shared_write, writes)))

    @property
    def unchecked(self) -> tuple[str, ...]:
        """A sentence on each thing that was not compared. Empty only if everything was."""
        rest = (
            []
            if self._is_finished
            else ["The rest of the program was not checked, because it did not run to its end."]
        )
        return (*map(plain, self._unchecked), *rest)

    @property
    def error(self) -> str | None:
        """Why the program failed, as a sentence, or None."""
        return plain(self._error) or None

    @property
    def stopped(self) -> str | None:
        """Which limit cut the program short, as a sentence, or None."""
        return plain(self._stopped) or None


def _shared_write(write: Write) -> SharedWrite:
    def path(other: Other) -> str:
        is_clear = other["owner"] in ("", SCRIPT) and other["path"] != write["path"]
        return other["path"] if is_clear or not other["owner"] else f"{other['path']} in {other['owner']}"

    also = tuple(map(path, write["also"]))
    if write["certain"]:
        return SharedWrite(write["line"], write["path"], also, write["began"])
    # The line's key could not be worked out, so it may have gone by any of them.
    return SharedWrite(write["line"], f"one {write['noun']}", (write["path"], *also), write["began"])
