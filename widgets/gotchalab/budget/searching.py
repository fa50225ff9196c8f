"""What to change when memory is short: the longest input that fits, and the settings that save most."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gotchalab.budget.job import Job
from gotchalab.budget.plan import Saving

USUAL_RANK = 16
_MOST_GUESSES = 10
_MOST_CHANGES = 3


def longest(peak_at: Callable[[int], int], budget: int, start: int, most: int) -> int:
    """Find the most tokens, up to `most`, whose peak is within the budget.

    Each peak takes a dry run, so it guesses along the line through the last two, and halves only if that fails.
    """
    fitting, failing = 0, most + 1
    tried: list[tuple[int, int]] = []
    tokens = start
    while failing - fitting > 1:
        tried.append((tokens, peak := peak_at(tokens)))
        if peak <= budget:
            fitting = tokens
        else:
            failing = tokens
        tokens = (fitting + failing) // 2
        if len(tried) == 1:
            tokens = min(2 * start, most) if fitting else 1
        elif len(tried) < _MOST_GUESSES:
            (before, low), (last, high) = tried[-2:]
            guess = last + (budget - high) * (last - before) // (high - low) if high != low else 4 * last
            if fitting <= min(guess, most) <= failing:
                tokens = min(max(guess, fitting + 1), failing - 1)
    return fitting


def savings(peak_of: Callable[[Job], int], job: Job, budget: int) -> tuple[Saving, ...]:
    """Return the changes that save most. If none is enough alone, the last entry has several together."""
    peak = peak_of(job)

    def saving(flags: str, effect: str, after: int) -> Saving:
        return Saving(flags, effect, peak - after, after, after <= budget)

    possible = []
    for flags, effect, settings in _changes(job):
        with suppress(ValueError):  # this model does not offer it
            possible.append((saving(flags, effect, peak_of(replace(job, **settings))), settings))
    possible.sort(key=lambda pair: -pair[0].saves_bytes)
    found = [alone for alone, _ in possible[:_MOST_CHANGES] if alone.saves_bytes > peak / 100]
    if peak <= budget or any(alone.fits for alone in found):
        return tuple(found)
    # One change can move the peak to where another, which saved nothing alone, now helps.
    taken: list[str] = []
    lowest = peak
    for alone, settings in possible:
        with suppress(ValueError):
            if lowest > budget and (after := peak_of(replace(job, **settings))) < 0.99 * lowest:
                job, lowest = replace(job, **settings), after
                taken.append(alone.flags)
    if len(taken) > 1:
        found.append(saving(" ".join(taken), "These changes together.", lowest))
    return tuple(found)


def _changes(job: Job) -> Iterator[tuple[str, str, dict[str, Any]]]:
    if job.attention == "eager":
        effect = 'Load it with attn_implementation="sdpa". The results stay the same.'
        yield "--attention sdpa", effect, {"attention": "sdpa"}
    if job.dtype == "float32":
        effect = "Load it with dtype=torch.bfloat16. Its numbers lose precision, so the results change."
        yield "--dtype bfloat16", effect, {"dtype": "bfloat16"}
    if job.batch > 1:
        effect = "Run the inputs one at a time. The results stay the same."
        if job.train:
            effect = "Smaller batches change training. Accumulating gradients undoes that, but holds them all along."
        yield "--batch 1", effect, {"batch": 1}
    if job.train and not job.checkpointing:
        effect = "Gradient checkpointing runs each layer twice. The results stay the same."
        yield "--checkpointing", effect, {"checkpointing": True}
    if job.train and not job.lora:
        effect = "Train small adapters beside frozen weights. That changes what the model can learn."
        yield f"--lora {USUAL_RANK}", effect, {"lora": USUAL_RANK}
