"""Traces a program in a child process, and keeps the clock."""

import tempfile
import time
from pathlib import Path

from gotchalab import files
from gotchalab.aliasing.tracing import process
from gotchalab.aliasing.tracing.outcome import Outcome
from gotchalab.aliasing.tracing.report import IMPORT_SECONDS, Report, unreadable

_POLL_SECONDS = 0.05


def run(source: str, steps: int, seconds: float, memory_mib: int, path: Path | None = None) -> Outcome:
    """Trace a program within these limits. `path` is the file that it came from, if any."""
    if failed := unreadable(source):
        return failed
    report = Report()
    with tempfile.TemporaryDirectory(prefix="gotchalab-", ignore_cleanup_errors=True) as scratch:
        file = path or Path(scratch, "program.py")
        if not path:
            files.replace({file: source})
        request = {
            "source": source,
            "file": str(file),
            "folder": str(path.parent) if path else "",
            "steps": steps,
            "lifetime": seconds + IMPORT_SECONDS + 5,
        }
        with process.running(request) as child:
            reason = _follow(child, report, seconds, memory_mib)
            if report.raw_room < 0:  # the flood may have overtaken the steps that came before it
                for message in child.last_events():
                    if report.take(*message) is not None:
                        break
    return report.outcome(source, reason, steps=steps, seconds=seconds, memory_mib=memory_mib)


def _follow(child: process.Process, report: Report, seconds: float, memory_mib: int) -> str:
    left = {"seconds": seconds, "imports": IMPORT_SECONDS}
    then = measured = time.monotonic()
    while True:
        message = child.receive(_POLL_SECONDS)
        now = time.monotonic()
        clock = "imports" if report.importing else "seconds"
        left[clock] -= now - then
        then = now
        if message and (reason := report.take(*message)) is not None:
            return reason
        if left[clock] < 0:
            return clock
        if now - measured > 2 * _POLL_SECONDS:
            measured = now
            if child.memory() > memory_mib * 2**20:
                return "memory"
