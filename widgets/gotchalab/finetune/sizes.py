"""The parameters of a model like Llama, and the bytes that training them takes."""

from dataclasses import dataclass, fields
from numbers import Integral

METHODS = {"full": "Full", "lora": "LoRA", "qlora": "QLoRA"}
# Mixed-precision AdamW: a 16-bit weight and gradient, and a 32-bit weight and two running averages.
TRAINED_BYTES, SAVED_BYTES = 2 + 2 + 3 * 4, 3 * 4
_FROZEN_BYTES, _QUANTISED_BYTES = 2, 0.5


@dataclass(frozen=True, kw_only=True)
class Shape:
    """A decoder with a gated MLP and no biases. `tied` means that the output shares the embedding's weights."""

    layers: int
    width: int
    kv_width: int
    mlp_width: int
    vocabulary: int
    tied: bool = False

    def __post_init__(self) -> None:
        for field in fields(self)[:-1]:
            check_count(field.name, getattr(self, field.name))
        if self.tied not in (True, False):
            raise ValueError(f"tied is {self.tied!r}: give True or False.")

    @property
    def parameters(self) -> int:
        embeddings = self.vocabulary * self.width * (1 if self.tied else 2)
        return self._in_linears + embeddings + (2 * self.layers + 1) * self.width

    def adapter_parameters(self, rank: int = 16) -> int:
        """Of LoRA on all seven linear layers of each block."""
        check_count("rank", rank)
        return self.layers * rank * sum(inputs + outputs for inputs, outputs in self._linears)

    @property
    def _linears(self) -> list[tuple[int, int]]:
        attention = [(self.width, self.width), (self.width, self.kv_width)] * 2
        return attention + [(self.width, self.mlp_width)] * 3

    @property
    def _in_linears(self) -> int:
        return self.layers * sum(inputs * outputs for inputs, outputs in self._linears)


def check_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or not 0 < int(value) <= 10**8:
        raise ValueError(f"{name} is {value!r}: give a whole number from 1 to 100,000,000.")


def trained(shape: Shape, method: str, rank: int = 16) -> int:
    return shape.parameters if method == "full" else shape.adapter_parameters(rank)


def training_bytes(shape: Shape, method: str, rank: int = 16) -> float:
    """Weights, gradients and optimizer. Activations come on top."""
    frozen = 0 if method == "full" else shape.parameters
    quantised = shape._in_linears if method == "qlora" else 0
    kept = (frozen - quantised) * _FROZEN_BYTES + quantised * _QUANTISED_BYTES
    return kept + trained(shape, method, rank) * TRAINED_BYTES
