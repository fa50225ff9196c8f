"""Counting valid orders against networkx's enumeration, and reading git against `git log`."""

import json
import os
import subprocess
import tempfile
import time
import timeit
from pathlib import Path

import networkx

from gotchalab import commits

CASES = Path(__file__).parents[1] / "commits" / "cases"
LONG_HISTORY = 100_000


def processor_time():
    """With that of git, and without the time that other programs take."""
    return time.process_time() + os.times().children_user + os.times().children_system


def best(function, repeats=3):
    return min(timeit.repeat(function, number=1, repeat=repeats, timer=processor_time))


def counting(path, repeats=3):
    case = json.loads(path.read_bytes())

    def count():
        assert str(commits.History(case["nodes"], case["edges"]).count(seconds=60)) == case["count"]

    return best(count, repeats)


def sampling(path, repeats=3):
    case = json.loads(path.read_bytes())
    return best(lambda: commits.History(case["nodes"], case["edges"]).sample(), repeats)


def long_repository(folder):
    stream = "".join(
        f"commit refs/heads/main\ncommitter A <> {10**9 + n} +0000\ndata 0\n"
        f"M 100644 inline {n % 50}\ndata {len(str(n))}\n{n}\n"
        for n in range(LONG_HISTORY)
    )
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream.encode(), check=True)


def figures():
    flask = CASES / "flask-parent-20.json"
    graph = networkx.DiGraph(commits.load(flask).edges)
    theirs, ours = best(lambda: sum(1 for _ in networkx.all_topological_sorts(graph))), counting(flask, 50)
    yield "flask-parent-20, enumerated by networkx", f"{theirs:.2f} s"
    yield "  counted (target 1,000× sooner)", f"{ours * 1000:.2f} ms, {theirs / ours:,.0f}×"
    slowest, name = max((counting(path), path.stem) for path in CASES.glob("*.json"))
    yield f"the slowest case outside hard/: {name} (target 1 s)", f"{slowest:.2f} s"
    ratio, name = max((sampling(path) / counting(path), path.stem) for path in CASES.glob("*.json"))
    yield f"  the dearest sample: {name} (target 5× a count)", f"{ratio:.1f}×"
    for path in sorted(CASES.glob("hard/*.json")):
        try:
            yield f"hard/{path.stem}", f"{(seconds := counting(path, 1)):.2f} s"
            yield "  a sample (target 5× a count)", f"{sampling(path, 1) / seconds:.1f}×"
        except commits.TooWide as error:
            yield f"hard/{path.stem}", str(error)
    with tempfile.TemporaryDirectory() as folder:
        long_repository(folder)
        log = ["git", "-C", folder, "log", "--date-order", "--raw", "-30"]
        yield (
            f"git log --date-order, 30 of {LONG_HISTORY:,} commits",
            f"{best(lambda: subprocess.check_output(log)):.2f} s",
        )
        for by in ("files", "lines", "parents"):
            yield (
                f"  from_git by {by} (target 1 s)",
                f"{best(lambda by=by: commits.from_git(folder, by=by)):.2f} s",
            )
