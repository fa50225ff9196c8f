"""Finding four lengths at which a model can safely be measured, by going from short to long."""

from collections.abc import Callable
from itertools import pairwise

from gotchalab import headroom
from gotchalab.attention import formulas
from gotchalab.attention.growth import by_site
from gotchalab.attention.profiling import Measurement, UnmeasurableError
from gotchalab.words import clipped

_NEEDED = 4
_SHORTEST = 4


def measure_lengths(
    measure_at: Callable[[int], Measurement], max_tokens: int
) -> tuple[dict[int, Measurement], str]:
    """Return the four longest passes that work, and a sentence if they end short of `max_tokens`."""
    max_tokens = formulas.integer("max_tokens", max_tokens, least=3 * _SHORTEST)
    passes: dict[int, Measurement] = {}
    stop, failure = "", None
    for tokens in _schedule(max_tokens):
        if not _fits(tokens, passes):
            stop = f"A pass at {tokens:,} tokens might not fit in free memory, so it was not tried."
            break
        try:
            passes[tokens] = measure_at(tokens)
        except UnmeasurableError:
            raise
        except Exception as error:  # too long for the model, or not a multiple of its window
            words = clipped(str(error).partition("\n")[0], 160)
            stop = stop or f"run({tokens}) raised {type(error).__name__}: {words.rstrip('.')}."
            failure = error
        else:
            stop, failure = "", None
    if len(passes) < _NEEDED:
        advice = "run(tokens) must make its own input of that length, and max_tokens must suit the model."
        raise ValueError(
            f"Fewer than {_NEEDED} lengths could be measured. {stop} {advice}".strip()
        ) from failure
    lengths = _while_growing(passes)
    if len(lengths) < len(passes):
        stop = f"Memory stops growing soon after {lengths[-1]:,} tokens, so the model may cut longer input short."
    return {tokens: passes[tokens] for tokens in lengths[-_NEEDED:]}, stop


def _schedule(top: int) -> list[int]:
    """The lengths to try. For 1,024: 4, 6, 8, 12, … 512, 768 and 1,024."""
    lengths = {length >> halvings for length in (top, top * 3 // 4) for halvings in range(top.bit_length())}
    return sorted(length for length in lengths if length >= _SHORTEST)


def _fits(tokens: int, passes: dict[int, Measurement]) -> bool:
    """Whether a pass would fit if all of the last peak grew with the square. A full GPU only raises an error."""
    if not passes:
        return True
    shorter, last = max(passes.items())
    return last.device != "cpu" or last.peak_bytes * (tokens / shorter) ** 2 <= headroom.spare_bytes()


def _while_growing(passes: dict[int, Measurement]) -> list[int]:
    """The lengths, less those from where the model begins to truncate its input."""
    totals = [
        {site: sum(max(e.change, 0) for e in events) for site, events in by_site(measured._events).items()}
        for measured in passes.values()
    ]
    grown = [sum(after[site] > before.get(site, 0) for site in after) for before, after in pairwise(totals)]
    if not any(grown):
        raise ValueError("Memory is the same at every length: make run(tokens) use an input of that length.")
    steps = [i for i, count in enumerate(grown) if 2 * count > max(grown)]
    # Padding up to a window also makes growth pause, but it does so more than once.
    truncated = steps[-1] < len(grown) - 1 and steps[-1] - 1 in steps
    return list(passes)[: max(steps[-1] + 1, _NEEDED) if truncated else None]
