"""Measuring both paths at several lengths, without ever asking for more memory than there is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gotchalab import headroom
from gotchalab.attention import formulas
from gotchalab.attention.lesson import recordings
from gotchalab.words import format_bytes

MOST_LENGTHS = 20


class Peaks(NamedTuple):
    peaks: dict[int, dict[str, int]]  # by length, then by path
    skipped: list[str]


def predicted(path: str, tokens: float) -> int:
    return formulas.peak_bytes(
        path, tokens=max(round(tokens), 1), heads=recordings.HEADS, width=recordings.WIDTH
    )


def measure_both(lengths: Sequence[int], on_length: Callable[[int], object]) -> Peaks:
    sweep = Peaks({}, [])
    for tokens in lengths:
        on_length(tokens)
        need, spare = predicted("fast", tokens), headroom.spare_bytes()
        if need > spare:
            sweep.skipped.append(
                f"Skipped {tokens:,} tokens: that would take {format_bytes(need)}, "
                f"and only {format_bytes(spare)} can be spared."
            )
        else:
            sweep.peaks[tokens] = {path: recordings.measured_peak(path, tokens) for path in formulas.PATHS}
    return sweep
