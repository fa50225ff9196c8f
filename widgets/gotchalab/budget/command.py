"""The `gotchalab fit` command."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict

from gotchalab.budget import fit
from gotchalab.budget.job import ATTENTIONS, DEVICES, DTYPES
from gotchalab.budget.searching import USUAL_RANK


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="gotchalab fit",
        description="Plan a Hugging Face model's peak memory. Only its config is read, and none of its code runs.",
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help="a Hugging Face name, a folder or a config.json")
    add("--train", action="store_true", help="plan a step of AdamW, and not inference")
    add(
        "--lora", type=int, nargs="?", const=USUAL_RANK, default=0, metavar="RANK", help="train only adapters"
    )
    add("--checkpointing", action="store_true", help="train with gradient checkpointing")
    add("--tokens", type=int, metavar="N", help="default: 1024, or the model's limit if that is less")
    add("--batch", type=int, default=1, metavar="N", help="default: 1")
    add("--dtype", metavar="NAME", help=f"{', '.join(DTYPES)}; default: the config's")
    add("--attention", choices=ATTENTIONS, help="default: sdpa, where the model has it")
    add("--on", choices=DEVICES, default="cpu", help="the device, which need not be here; default: cpu")
    add("--memory", metavar="24GB", help="say whether it fits in this, and what to change")
    add("--json", action="store_true", help="print the plan's fields as JSON")
    options = vars(parser.parse_args(arguments))
    as_json = options.pop("json")
    plan = fit(**options)
    if as_json:
        print(json.dumps(asdict(plan) | {"changes": [one._asdict() for one in plan.changes]}, indent=1))
    else:
        print(plan)
    return 0
