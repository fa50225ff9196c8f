"""The layers of a count, kept so that a sample can walk back through them."""

import marshal
import tempfile
from typing import IO, Any

_MOST_BYTES = 100 * 2**20


class Trail:
    """A stack of plain data. What does not fit in memory goes to a temporary file."""

    def __init__(self) -> None:
        self._in_memory: list[Any] = []
        self._starts: list[int] = []
        self._bytes = 0
        self._file: IO[bytes] | None = None

    def push(self, layer: Any, size: int) -> None:
        self._bytes += size
        if self._bytes < _MOST_BYTES:
            self._in_memory.append(layer)
            return
        self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 - `close` does it
        self._starts.append(self._file.tell())
        self._file.write(marshal.dumps(layer))

    def pop(self) -> Any:
        if not self._file or not self._starts:
            return self._in_memory.pop()
        self._file.seek(start := self._starts.pop())
        layer = marshal.loads(self._file.read())
        self._file.truncate(start)
        return layer

    def close(self) -> None:
        self._in_memory.clear()
        if self._file:
            self._file.close()
