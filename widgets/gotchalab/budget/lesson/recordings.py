"""The lesson's plans for one small model, stored so that pages need neither torch nor transformers."""

import json
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import groupby, product
from typing import Any

from gotchalab import files, shipped
from gotchalab.budget import configs
from gotchalab.budget.job import Job, Usage
from gotchalab.optional import require

FOLDER = shipped.DATA / "budget"
USUAL = Job(tokens=1024, batch=4, attention="eager", train=True)
LONG = replace(USUAL, tokens=8192, batch=1)
# For each setting of a job, its choices by label. The first ones are those of LONG.
SWITCHES: dict[str, dict[str, Any]] = {
    "attention": {"eager": "eager", "SDPA": "sdpa"},
    "checkpointing": {"off": False, "on": True},
    "dtype": {"float32": "float32", "bfloat16": "bfloat16"},
    "lora": {"off": 0, "rank 16": 16},
}
LONG_JOBS = [
    replace(LONG, **dict(zip(SWITCHES, values, strict=True)))
    for values in product(*(choices.values() for choices in SWITCHES.values()))
]
_MOMENTS_IN_A_PASS = 8


@cache
def _recording() -> Any:
    return json.loads((FOLDER / "recorded.json").read_bytes())


def origin() -> str:
    return (
        f"Computed by gotchalab fit for SmolLM2-135M on a CPU, and recorded with {_recording()['made_with']}"
    )


def step() -> list[Usage]:
    """A few moments of the usual job's second step, each the highest of its stretch."""
    return [Usage(*moment) for moment in _recording()["step"]]


def peak(job: Job) -> Usage:
    return Usage(*_recording()["peaks"][_name(job)])


def _name(job: Job) -> str:
    return " ".join(str(getattr(job, setting)) for setting in ("tokens", *SWITCHES))


def _highest(moments: list[Usage]) -> Usage:
    return max(moments, key=lambda moment: moment.total)


def record() -> None:
    require("transformers", "Recording the plans")
    from gotchalab.budget.planning import Planner

    planner = Planner(configs.read(FOLDER))
    moments = planner.moments(USUAL)
    shown = []
    for _, group in groupby(moments, key=lambda moment: moment.phase):
        phase = list(group)
        stretch = -(-len(phase) // _MOMENTS_IN_A_PASS)
        shown += [_highest(phase[start : start + stretch]) for start in range(0, len(phase), stretch)]
    shown.insert(-1, moments[-2])  # the backward pass is over
    jobs = [USUAL, replace(USUAL, lora=16), *LONG_JOBS]
    recording = {
        "made_with": f"torch {version('torch')} and transformers {version('transformers')}",
        "step": [moments[0], *shown],
        "peaks": {_name(job): _highest(planner.moments(job)) for job in jobs},
    }
    files.replace({FOLDER / "recorded.json": json.dumps(recording, separators=(",", ":")) + "\n"})
    _recording.cache_clear()
