"""The result of `fit`, and its words."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gotchalab.budget.job import PARTS, Job
from gotchalab.words import format_bytes

_PHASES = {
    "forward": "the forward pass",
    "backward": "the backward pass",
    "optimizer": "the optimizer's step",
}


class Saving(NamedTuple):
    """One change: the flags that plan it, what else it does, and the peak that it leads to."""

    flags: str
    effect: str
    saves_bytes: int
    peak_bytes: int
    fits: bool


@dataclass(frozen=True)
class MemoryPlan:
    """The most memory that a model would hold. It is computed, not measured.

    Attributes:
        architecture: The model's class.
        parameters: How many it has, adapters included.
        job: The settings that were planned, with the defaults filled in.
        peak_bytes: The peak, weights included.
        phase: When the peak comes: "forward", "backward" or "optimizer".
        parts: The bytes at the peak of "weights", "gradients", "optimizer", "activations", "attention"
            and "cache".
        largest: The most bytes that each of those takes at any time.
        budget_bytes: The memory that the model may use, or None if none was given.
        fits: Whether the peak is within the budget, or None without one.
        longest: The most tokens that fit, up to the model's own limit. 0 if none does, None without a budget.
        changes: The changes that save most, each with `flags`, `effect`, `saves_bytes`, `peak_bytes` and `fits`.
        notes: Sentences on what the plan assumes and leaves out.
    """

    architecture: str
    parameters: int
    job: Job
    peak_bytes: int
    phase: str
    parts: Mapping[str, int]
    largest: Mapping[str, int]
    budget_bytes: int | None
    fits: bool | None
    longest: int | None
    changes: tuple[Saving, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        job = self.job
        work = "Inference"
        if job.train:
            work = f"Training LoRA of rank {job.lora}" if job.lora else "Training every weight"
            work += ", with checkpointing" if job.checkpointing else ""
        lines = [
            f"A plan for {self.architecture}, {self.parameters:,} parameters: computed, not measured.",
            f"{work}: {job.batch:,} × {job.tokens:,} tokens, {job.dtype}, {job.attention} attention, on {job.on}.",
            "",
            f"Peak: {format_bytes(self.peak_bytes)}, in {_PHASES[self.phase]}.",
            f"{'at the peak':>34}{'at its most':>14}",
        ]
        for part, name in PARTS.items():
            if self.largest[part] or part == "attention":
                sizes = (
                    format_bytes(size) if size else "0" for size in (self.parts[part], self.largest[part])
                )
                lines.append("  {:<18}{:>14}{:>14}".format(name, *sizes))
        lines += ["", *self._verdict(), *(_wrapped(note, "- ") for note in self.notes)]
        return "\n".join(lines)

    def _verdict(self) -> list[str]:
        if self.budget_bytes is None:
            return []
        budget, spare = format_bytes(self.budget_bytes), self.budget_bytes - self.peak_bytes
        verdict = f"It does not fit in {budget}: it is {format_bytes(abs(spare))} over."
        if self.fits:
            verdict = f"It fits in {budget}, with {format_bytes(spare)} to spare."
            if spare < self.budget_bytes / 10:
                verdict += " That is tight: what the plan leaves out may take more."
        longest = (
            f"The longest input that fits is {self.longest:,} tokens." if self.longest else "No length fits."
        )
        lines = [_wrapped(f"{verdict} {longest}")]
        for change in self.changes:
            after = f"{format_bytes(change.peak_bytes)}, which {'fits' if change.fits else 'does not fit'}"
            lines.append(_wrapped(f"{change.flags} saves {format_bytes(change.saves_bytes)}: {after}.", "  "))
            lines.append(_wrapped(change.effect, "      "))
        return [*lines, ""]


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 88, initial_indent=indent, subsequent_indent=" " * len(indent), break_on_hyphens=False
    )
