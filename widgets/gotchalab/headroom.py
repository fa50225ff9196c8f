"""How much memory can be taken without the system killing this process."""

from contextlib import suppress
from pathlib import Path

from gotchalab.optional import require

_MEMINFO = Path("/proc/meminfo")
_CGROUP = Path("/sys/fs/cgroup")
# A container's limit, its statistics, and the one among them that cannot be reclaimed: versions 2 and 1.
_FILES = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)
_SAFE_SHARE = 0.7


def spare_bytes() -> int:
    return int(free_bytes() * _SAFE_SHARE)


def free_bytes() -> int:
    """The machine's free memory, or less where a hub or Binder gives a learner only a slice of it."""
    free = [_available_bytes()]
    for limit, statistics, used in _FILES:
        with suppress(OSError, ValueError, KeyError):  # no such version, or the limit is "max"
            figures = dict(line.split() for line in (_CGROUP / statistics).read_text().splitlines())
            free.append(int((_CGROUP / limit).read_text()) - int(figures[used]))
    return max(min(free), 0)


def _available_bytes() -> int:
    with suppress(OSError, IndexError):  # Linux says it in a file, so the tools need no psutil there
        return int(_MEMINFO.read_text().split("MemAvailable:")[1].split()[0]) * 1024
    require("psutil", "Finding this machine's free memory")
    import psutil

    return psutil.virtual_memory().available
