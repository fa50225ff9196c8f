"""From pasted text to a diagnosis."""

import textwrap
from dataclasses import dataclass, field

from gotchalab.mps import advice, machines, matching
from gotchalab.mps.advice import Snippet
from gotchalab.mps.matching import Candidate
from gotchalab.mps.reading import Problem, Reading, read
from gotchalab.words import plain


@dataclass(frozen=True)
class Diagnosis:
    """What an error means. Print it for the evidence and the fix.

    Attributes:
        problem: Its kind, such as "out-of-memory" or "buffer-size".
        limit_gib: The limit that the message gives, or None.
        limit_reached: Whether its figures add up to that limit, or None if they do not say.
        candidates: The machines and ratios that give that limit, the best first.
    """

    problem: Problem
    limit_gib: float | None
    limit_reached: bool | None
    candidates: tuple[Candidate, ...]
    _reading: Reading = field(repr=False)
    _verdict: str = field(repr=False)
    _remarks: tuple[str, ...] = field(repr=False)
    _steps: tuple[str, ...] = field(repr=False)
    _snippets: tuple[Snippet, ...] = field(repr=False)

    def __repr__(self) -> str:
        def filled(sentence: str, mark: str = "") -> str:
            return textwrap.fill(plain(sentence), 88, initial_indent=mark, subsequent_indent=" " * len(mark))

        finding = [
            filled(self._verdict),
            *(filled(found.evidence, "  - ") for found in self.candidates),
            *map(filled, self._remarks),
        ]
        steps = [filled(step, f"{number}. ") for number, step in enumerate(self._steps, 1)]
        pastes = [
            [filled(f"{place}: {how}"), textwrap.indent(text, "    ")] for place, how, text in self._snippets
        ]
        return "\n\n".join("\n".join(lines) for lines in (finding, steps, *pastes))


def decode(text: str, *, memory_gb: int | None = None) -> Diagnosis:
    """Explain a Mac's GPU memory error, and say what to do about it.

    Args:
        text: The error, a traceback or a whole log.
        memory_gb: The Mac's memory. With it, the candidates give the ratio in effect.

    >>> decode("MPS backend out of memory (max allowed: 18.13 GB)").candidates[0].memory_gb
    16
    """
    if memory_gb is not None and memory_gb not in machines.sizes():
        known = ", ".join(map(str, machines.sizes()))
        raise ValueError(
            f"No share is known for memory_gb={memory_gb!r}: give one of {known}, or leave it out."
        )
    reading = read(text)
    candidates = matching.candidates(reading.limit, memory_gb) if reading.limit else ()
    return Diagnosis(
        reading.problem,
        reading.limit.gib if reading.limit else None,
        reading.limit_reached,
        candidates,
        reading,
        advice.verdict(reading, candidates),
        tuple(advice.remarks(reading, candidates, memory_gb)),
        *advice.steps(reading, candidates),
    )
