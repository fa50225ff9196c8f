"""One step of a model on the meta device, as the bytes of each part from moment to moment."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import torch

from gotchalab.budget import models
from gotchalab.budget.job import PARTS, Job, Usage
from gotchalab.budget.kernels import on_meta
from gotchalab.budget.ledger import Ledger


@dataclass(frozen=True)
class DryRun:
    """What one step took and freed. `parts` names the part of each block that is no activation."""

    ledger: Ledger
    parts: dict[int, str]
    forward_events: int
    weights: int
    trained: list[int]  # the bytes of each parameter that has a gradient
    on: str

    def moments(self) -> Iterator[Usage]:
        """Follow the second step: AdamW's two running averages first exist after the first."""
        held = dict.fromkeys(PARTS, 0) | {"weights": self.weights, "optimizer": 2 * sum(self.trained)}
        yield Usage("forward", dict(held))
        for i, (block, change) in enumerate(self.ledger.events):
            held[self.parts.get(block, "activations")] += change
            yield Usage("forward" if i < self.forward_events else "backward", dict(held))
        if self.trained:
            yield Usage("optimizer", held | {"optimizer": held["optimizer"] + self._temporaries()})

    def _temporaries(self) -> int:
        if self.on == "cuda":  # the square roots of all the second averages at once
            return sum(self.trained)
        # One parameter at a time: a square root and a quotient, while the last one's quotient is still held.
        return max(last + 2 * size for last, size in pairwise([0, *self.trained]))


def dry_run(model: Any, job: Job) -> DryRun:
    """Take one step with a model on the meta device. Attention matrices still count as activations."""
    ledger = Ledger(most_known=max(4 * job.batch * job.tokens, 2**16))
    model.zero_grad()
    with torch.random.fork_rng(devices=[]), ledger:
        with on_meta(job.on):
            result = models.forward(model, job)
        forward_events = len(ledger.events)
        if job.train:
            result.backward()
    gradients = [one.grad for one in model.parameters() if one.grad is not None]
    kept = {"gradients": gradients, "cache": [] if job.train else _cached(result.get("past_key_values"))}
    parts = {ledger.block_of(tensor): part for part, tensors in kept.items() for tensor in tensors}
    storages = {one.untyped_storage() for one in (*model.parameters(), *model.buffers())}
    ledger.close()
    return DryRun(
        ledger,
        {block: part for block, part in parts.items() if block is not None},
        forward_events,
        sum(storage.nbytes() for storage in storages),
        [gradient.nbytes for gradient in gradients],
        job.on,
    )


def with_matrices(run: DryRun, model: Any, job: Job) -> DryRun:
    """Find a run's attention matrices: the blocks that grow with the square of the length.

    Shapes cannot tell, since a model may be as wide as its input is long. So it compares a length nearby.
    """
    blocks = run.ledger.blocks
    for tokens in (job.tokens - 1, job.tokens + 1):
        try:
            others = dry_run(model, replace(job, tokens=tokens)).ledger.blocks
        except (RuntimeError, ValueError, IndexError):  # a length that the model does not take
            continue
        if [block.operator for block in blocks] == [block.operator for block in others]:
            steep = (max(tokens, job.tokens) / min(tokens, job.tokens)) ** 1.5
            sizes = (sorted((own.size, other.size)) for own, other in zip(blocks, others, strict=True))
            matrices = {i: "attention" for i, (less, more) in enumerate(sizes) if more > steep * less}
            return replace(run, parts=matrices | run.parts)
    return run


def _cached(value: object) -> list[torch.Tensor]:
    """The tensors anywhere inside a key-value cache, whose classes differ from model to model."""
    if isinstance(value, torch.Tensor):
        return [value]
    if type(value).__module__.startswith("transformers.") and "config" not in type(value).__module__:
        value = vars(value)
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [tensor for item in items for tensor in _cached(item)]
