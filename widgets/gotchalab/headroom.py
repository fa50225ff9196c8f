"""How much memory can be taken without the system killing this process."""

from contextlib import suppress
from pathlib import Path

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
    """psutil sees the whole machine, while a hub or Binder gives a learner only a slice of it."""
    import psutil

    free = [psutil.virtual_memory().available]
    for limit, statistics, used in _FILES:
        with suppress(OSError, ValueError, KeyError):  # no such version, or the limit is "max"
            figures = dict(line.split() for line in (_CGROUP / statistics).read_text().splitlines())
            free.append(int((_CGROUP / limit).read_text()) - int(figures[used]))
    return max(min(free), 0)
