"""What is to be planned, and the parts into which its memory is split."""

from dataclasses import dataclass
from typing import NamedTuple

DTYPES = ("float32", "bfloat16", "float16")
ATTENTIONS = ("sdpa", "eager")
DEVICES = ("cpu", "cuda", "mps")
PARTS = {
    "weights": "Weights",
    "gradients": "Gradients",
    "optimizer": "Optimizer state",
    "activations": "Activations",
    "attention": "Attention matrices",
    "cache": "Key-value cache",
}


@dataclass(frozen=True, kw_only=True)
class Job:
    """One way to run a model. `lora` is the adapters' rank, or 0 for none."""

    tokens: int
    batch: int = 1
    dtype: str = "float32"
    attention: str = "sdpa"
    on: str = "cpu"
    train: bool = False
    lora: int = 0
    checkpointing: bool = False


class Usage(NamedTuple):
    """The bytes of each part at one point of a step."""

    phase: str  # "forward", "backward" or "optimizer"
    parts: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.parts.values())
