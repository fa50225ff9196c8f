"""Whether a model holds memory that grows with the square of its input's length."""

import math
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from numbers import Real

from gotchalab.attention import formulas, growth
from gotchalab.attention.growth import Growth
from gotchalab.attention.lengths import measure_lengths
from gotchalab.attention.profiling import Event, measure
from gotchalab.attention.remedies import FAST_OPERATORS, remedy
from gotchalab.words import format_bytes, listed

_CUDA_SOFTMAX_LIMIT = 1024
_NEGLIGIBLE = 1e-6  # bytes per token²: what rounding leaves of a block that came and went


@dataclass(frozen=True)
class Audit:
    """How a model's memory grows with the length of its input.

    Attributes:
        quadratic: Whether a pass ever holds memory that grows with the square of the length.
        bytes_per_token_squared: The most of that memory held at once.
        operator: The operator that made the largest such block, or "".
        module: The innermost module that was running then, or "".
        remedy: What to do about it, or "".
        warnings: Sentences on what limits the verdict.
        device: Where the passes were measured.
    """

    quadratic: bool
    bytes_per_token_squared: float
    operator: str
    module: str
    remedy: str
    warnings: tuple[str, ...]
    device: str
    _peaks: tuple[tuple[int, int], ...] = field(repr=False)
    _moments: frozenset[Growth] = field(repr=False)

    def peak_bytes(self, tokens: int) -> int:
        """Predict the peak of one pass, beyond the model's parameters.

        Args:
            tokens: The length of the input.
        """
        tokens = formulas.integer("tokens", tokens)
        return round(max(moment.at(tokens) for moment in self._moments))

    def longest(self, budget: float) -> int:
        """Find the most tokens whose predicted peak is within a budget.

        Args:
            budget: The bytes that are free once the model is loaded.
        """
        if not isinstance(budget, Real) or not 0 <= budget < math.inf:
            raise ValueError(f"The budget is a number of bytes, such as 8 * 2**30 for 8 GiB, not {budget!r}.")
        return formulas.longest(self.peak_bytes, budget)

    def __repr__(self) -> str:
        top = self._peaks[-1][0]
        verdict = f"Linear: up to {top:,} tokens, nothing held grows with the square of the length."
        if self.quadratic:
            verdict = f"Quadratic: a pass holds {self.bytes_per_token_squared:,.6g} bytes per token²."
        further = [(tokens, self.peak_bytes(tokens)) for tokens in (4 * top, 16 * top)]
        rows = [
            ("Made by", " in ".join(filter(None, [self.operator, self.module]))),
            ("Measured", f"{_points(self._peaks[1::2])}, on {self.device}"),
            ("Predicted", _points(further)),
            ("Remedy", self.remedy),
            *(("Warning", warning) for warning in self.warnings),
        ]
        fill = partial(textwrap.fill, width=88, subsequent_indent=" " * 13, break_long_words=False)
        return "\n".join([verdict, *(fill(f"  {label:<11}{text}") for label, text in rows if text)])


def audit(run: Callable[[int], object], *, max_tokens: int = 1024) -> Audit:
    """Measure a model at rising lengths, and find memory that grows with the square of the length.

    Args:
        run: Makes one pass when called as `run(tokens)`, on an input of that length.
        max_tokens: The longest length to try. The audit stops sooner where the model or the memory ends.

    >>> import torch
    >>> report = audit(lambda tokens: torch.ones(tokens, tokens), max_tokens=64)
    >>> report.quadratic, report.peak_bytes(1000)
    (True, 4000000)
    """
    if not callable(run):
        raise ValueError("audit needs a function that takes a length, such as `lambda tokens: model(…)`.")
    passes, stop = measure_lengths(lambda tokens: measure(lambda: run(tokens)), max_tokens)
    *_, last = passes.values()
    events = last._events
    blocks = growth.of_blocks(list(passes), [measured._events for measured in passes.values()])
    moments = list(
        accumulate(
            events,
            lambda held, event: held.plus(blocks[event.block], math.copysign(1, event.change)),
            initial=Growth(),
        )
    )
    worst = max(range(len(moments)), key=lambda i: round(moments[i].squared, 6))
    blamed = _growing(events[:worst], blocks)
    inside = events[blamed[0]].inside if blamed else ()
    cautions = [stop] if stop else []
    if last._fast_path_off:
        cautions.append(
            "The fast path is switched off in this process, so this holds only for a program that also calls "
            "torch.backends.mha.set_fastpath_enabled(False)."
        )
    if last._modes:
        cautions.append(
            f"nn.MultiheadAttention ran with {listed(sorted(last._modes))}, which hides its fast path. "
            "To see what inference does, audit again after model.eval() and under torch.no_grad()."
        )
        warnings.warn(f"{listed(sorted(last._modes))} may hide the fast path.".capitalize(), stacklevel=2)
    names = {name for block in blamed for name in events[block].inside}
    if last.device != "cpu" and names & FAST_OPERATORS and min(passes) <= _CUDA_SOFTMAX_LIMIT:
        cautions.append(
            f"On CUDA the masked fast path holds twice as much past {_CUDA_SOFTMAX_LIMIT:,} tokens. "
            "To predict those lengths, audit with max_tokens=4096."
        )
    return Audit(
        quadratic=bool(blamed),
        bytes_per_token_squared=round(moments[worst].squared, 6),
        operator=next((name for name in inside if "::" in name), ""),
        module=next(
            (name.removesuffix(".forward") for name in inside[::-1] if name.endswith(".forward")), ""
        ),
        remedy=remedy(names, last._operators) if blamed else "",
        warnings=tuple(cautions),
        device=last.device,
        _peaks=tuple((tokens, measured.peak_bytes) for tokens, measured in passes.items()),
        _moments=frozenset(moments),
    )


def _growing(events: Sequence[Event], blocks: dict[int, Growth]) -> list[int]:
    """The blocks that grow with the square and are still held after `events`, the largest first."""
    freed = {event.block for event in events if event.change < 0}
    held = (event.block for event in events if event.block not in freed)
    growing = (block for block in held if blocks[block].squared > _NEGLIGIBLE)
    return sorted(growing, key=lambda block: -blocks[block].squared)


def _points(points: Sequence[tuple[int, int]]) -> str:
    return " and ".join(f"{format_bytes(size)} at {tokens:,} tokens" for tokens, size in points)
