"""NumPy arrays, tensors and buffers: their numbers, and which of them lie in the same memory.

It uses NumPy and torch only where the program has imported them.
"""

import array
import math
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

from gotchalab.aliasing.memory.values import is_a

_BUFFERS = (bytearray, memoryview, array.array)
_ANY_LAYOUT = 0x11C  # PyBUF_FULL_RO
_MOST_OVERLAP_WORK = 100_000  # the exact question is NP-complete


class Footprint(NamedTuple):
    """The bytes that an array's elements occupy."""

    device: str
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    item_size: int

    def span(self) -> tuple[int, int]:
        reaches = [(size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True)]
        low = self.address + sum(reach for reach in reaches if reach < 0)
        return low, self.address + sum(reach for reach in reaches if reach > 0) + self.item_size

    def element(self, index: tuple[int, ...]) -> "Footprint":
        offset = sum(i * stride for i, stride in zip(index, self.strides, strict=True))
        return self._replace(address=self.address + offset, shape=(), strides=())


@dataclass(frozen=True, eq=False)
class Numbers:
    """An array at one moment. `data` is a copy of its elements in order, or None where there was too much."""

    shape: tuple[int, ...]
    dtype: str
    footprint: Footprint | None = None
    data: bytes | None = None
    decode: Callable[[bytes], Any] = bytes  # one element's bytes, as a Python value

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def at(self, position: int) -> Any:
        assert self.data is not None
        width = len(self.data) // self.size
        return self.decode(self.data[position * width : (position + 1) * width])

    def same_as(self, other: "Numbers") -> bool:
        mine, theirs = ((side.shape, side.dtype, side.footprint, side.data) for side in (self, other))
        return mine == theirs

    def changed_since(self, before: "Numbers") -> Sequence[int]:
        """The flat positions whose bytes differ, for two arrays of one shape and type."""
        old, new = before.data, self.data
        if not old or not new or old == new:
            return ()
        width = len(new) // self.size
        if np := sys.modules.get("numpy"):
            differs = np.frombuffer(old, "uint8") != np.frombuffer(new, "uint8")
            return cast(Sequence[int], differs.reshape(-1, width).any(axis=1).nonzero()[0])
        return [
            at // width for at in range(0, len(new), width) if old[at : at + width] != new[at : at + width]
        ]

    def index(self, position: int) -> tuple[int, ...]:
        return tuple(
            position // math.prod(self.shape[axis + 1 :]) % size for axis, size in enumerate(self.shape)
        )


def is_array_type(cls: type) -> bool:
    return issubclass(cls, _BUFFERS) or is_a(cls, "numpy", "ndarray") or is_a(cls, "torch", "Tensor")


def read(subject: Any, most_bytes: int) -> Numbers:
    try:
        if issubclass(type(subject), _BUFFERS):
            return _read_buffer(subject, most_bytes)
        if is_a(type(subject), "torch", "Tensor"):
            return _read_tensor(subject, most_bytes)
        return _read_ndarray(subject, most_bytes)
    except (RuntimeError, TypeError, ValueError):  # sparse, nested or released: there is no plain block
        return Numbers((), "")


def _read_buffer(subject: Any, most_bytes: int) -> Numbers:
    with memoryview(subject) as view:
        shape, letter = view.shape or (), view.format
        footprint = Footprint("cpu", _address(view), shape, view.strides or (), view.itemsize)
        data = view.tobytes() if view.nbytes <= most_bytes else None
        return Numbers(shape, letter, footprint if view.nbytes else None, data, partial(_unpacked, letter))


def _address(view: memoryview) -> int:
    """Where a buffer starts, which only Python's C API tells. It is the first field of a `Py_buffer`."""
    import ctypes

    description = (ctypes.c_void_p * 16)()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(view), description, _ANY_LAYOUT)
    address: int = description[0] or 0
    ctypes.pythonapi.PyBuffer_Release(description)
    return address


def _unpacked(letter: str, element: bytes) -> Any:
    try:
        return struct.unpack(letter, element)[0]
    except struct.error:
        return element


def _read_ndarray(subject: Any, most_bytes: int) -> Numbers:
    np = sys.modules["numpy"]
    view = np.asarray(subject)
    dtype = view.dtype
    footprint = Footprint("cpu", view.ctypes.data, view.shape, view.strides, view.itemsize)
    data = view.tobytes() if view.nbytes <= most_bytes and not dtype.hasobject else None
    return Numbers(
        view.shape,
        str(dtype),
        footprint if view.size else None,
        data,
        lambda raw: np.frombuffer(raw, dtype)[0].item(),
    )


def _read_tensor(tensor: Any, most_bytes: int) -> Numbers:
    import ctypes

    torch = sys.modules["torch"]
    shape, size, dtype = tuple(tensor.shape), tensor.element_size(), tensor.dtype
    name = str(dtype).removeprefix("torch.")
    if tensor.is_meta:
        return Numbers(shape, name)
    strides = tuple(stride * size for stride in tensor.stride())
    footprint = Footprint(str(tensor.device), tensor.data_ptr(), shape, strides, size)
    data = None
    if (length := math.prod(shape) * size) <= most_bytes:
        # Not by .numpy(), which would stop the storage from ever being resized.
        plain = tensor.detach().cpu().resolve_conj().resolve_neg().contiguous()
        data = ctypes.string_at(plain.data_ptr(), length)
    return Numbers(
        shape,
        name,
        footprint if tensor.numel() else None,
        data,
        lambda raw: torch.frombuffer(bytearray(raw), dtype=dtype).item(),
    )


@lru_cache(maxsize=4096)
def overlap(a: Footprint, b: Footprint) -> bool:
    """Whether some byte belongs to both: `x[::2]` and `x[1::2]` interleave and do not overlap."""
    (a_low, a_high), (b_low, b_high) = a.span(), b.span()
    if a.device != b.device or a_high <= b_low or b_high <= a_low:
        return False
    if not (np := sys.modules.get("numpy")):
        too_many = max(math.prod(a.shape), math.prod(b.shape)) > _MOST_OVERLAP_WORK
        return too_many or not _addresses(a).isdisjoint(_addresses(b))
    try:
        return bool(np.shares_memory(_outline(a), _outline(b), max_work=_MOST_OVERLAP_WORK))
    except np.exceptions.TooHardError:
        return True


def _addresses(footprint: Footprint) -> set[int]:
    starts = (footprint.element(index).address for index in product(*map(range, footprint.shape)))
    return {start + byte for start in starts for byte in range(footprint.item_size)}


def _outline(footprint: Footprint) -> Any:
    """An array over those addresses. It is never read, so they may be a GPU's."""
    interface = {
        "version": 3,
        "data": (footprint.address, True),
        "shape": footprint.shape,
        "strides": footprint.strides,
        "typestr": f"|V{footprint.item_size}",
    }
    return sys.modules["numpy"].asarray(SimpleNamespace(__array_interface__=interface))


def overlapping(footprints: dict[int, Footprint]) -> Iterator[tuple[int, int]]:
    """Each pair of keys whose footprints overlap."""
    still_open: list[tuple[int, int]] = []
    for (low, high), key in sorted((footprint.span(), key) for key, footprint in footprints.items()):
        still_open = [(end, other) for end, other in still_open if end > low]
        yield from ((other, key) for _, other in still_open if overlap(footprints[other], footprints[key]))
        still_open.append((high, key))


def number_text(item: Any) -> str:
    """One element of an array, short, and still recognisably a float if it is one."""
    if not isinstance(item, float):
        return repr(item)
    return repr(float(f"{item:.3g}" if abs(item) < 100 else f"{item:.6g}"))
