"""NCCL's rules for when a signal counts, as a simulation. Puts are numbered from 1, in the order sent."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

Signal = Literal["none", "weak", "strong"]


class Plan(NamedTuple):
    """What each put carries, and the count at which the receiver reads."""

    signals: Sequence[Signal]
    wait_for: int

    def counted(self, landed: Collection[int]) -> int:
        """Count the signals so far. A weak one vouches for its own put, and a strong one for every earlier put too."""
        count, has_gap = 0, False
        for put, signal in enumerate(self.signals, 1):
            has_gap |= put not in landed
            count += (signal == "weak" and put in landed) or (signal == "strong" and not has_gap)
        return count

    def seen(self, arrival: Sequence[int]) -> Sequence[int]:
        """The puts that have landed when the receiver reads."""
        return next(
            arrival[:n] for n in range(len(arrival) + 1) if self.counted(arrival[:n]) >= self.wait_for
        )


def on_the_last(puts: int, signal: Signal) -> Plan:
    return Plan([signal if put == puts - 1 else "none" for put in range(puts)], 1)


def on_every_put(puts: int) -> Plan:
    return Plan(["weak"] * puts, puts)
