"""Everything that one traced program reported, as plain data."""

from dataclasses import dataclass, field
from typing import Any

from gotchalab.aliasing.tracing.records import TraceStep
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


@dataclass(frozen=True, repr=False)
class Outcome:
    """What the picture is drawn from. Users get it as a `Run`."""

    source: str
    stdout: str = ""
    mutations: tuple[Mutation, ...] = ()
    _error: str = ""
    _stopped: str = ""
    _last_line: int = 0
    _last_output: str = ""
    _steps: list[TraceStep] = field(default_factory=list)
    _ending: dict[str, Any] | None = None
    _origin: str = "Measured here, by running the code"

    @property
    def error(self) -> str | None:
        """Why the program failed, as a sentence, or None."""
        return plain(self._error) or None

    @property
    def stopped(self) -> str | None:
        """Which limit cut the program short, as a sentence, or None."""
        return plain(self._stopped) or None
