"""The span of a real tensor or array, from its shape and strides alone."""

import warnings
from numbers import Integral
from typing import Any

from gotchalab.strides.offsets import span
from gotchalab.words import format_bytes


def byte_span(tensor: Any) -> int:
    """Count the bytes from a tensor's first number to the end of its last, gaps included.

    Args:
        tensor: A torch tensor on any device, or a NumPy array.

    >>> import torch
    >>> byte_span(torch.zeros(2, 100, dtype=torch.uint8)[:, :4])
    104
    """
    if hasattr(tensor, "__array_interface__") and hasattr(tensor, "strides"):
        return int(tensor.size and span(tensor.shape, tensor.strides) - 1 + tensor.itemsize)
    if not hasattr(tensor, "element_size"):
        raise ValueError(f"A {type(tensor).__name__} has no strides: give a torch tensor or a NumPy array.")
    if not _is_strided(tensor):
        raise ValueError("A sparse or nested tensor has no one set of strides: give an ordinary one.")
    return span(tensor.shape, tensor.stride()) * int(tensor.element_size())


def pack_if_wide(gradient: Any, limit: int = 2**32) -> Any:
    """Return a contiguous copy of a gradient whose span is too wide, and any other as it is.

    Args:
        gradient: What `register_hook` passes.
        limit: The widest span that is left alone, in bytes.

    >>> import torch
    >>> pack_if_wide(torch.zeros(2, 100)[:, :4], limit=64).stride()
    (4, 1)
    """
    if not isinstance(limit, Integral) or limit < 1:
        raise ValueError(f"limit is {limit!r}: give a whole number of bytes, such as 2**32.")
    if gradient is not None and not hasattr(gradient, "contiguous"):
        raise ValueError(f"This is a hook for torch's gradients, not for a {type(gradient).__name__}.")
    if gradient is None or not _is_strided(gradient) or byte_span(gradient) <= limit:
        return gradient
    if (packed := gradient.numel() * gradient.element_size()) > limit:
        words = (
            f"Even packed, this gradient takes {format_bytes(packed)}, "
            f"which passes {format_bytes(limit)}: split the batch."
        )
        warnings.warn(words, RuntimeWarning, stacklevel=2)
        return gradient
    return gradient.contiguous()


def _is_strided(tensor: Any) -> bool:
    return str(tensor.layout) == "torch.strided" and not tensor.is_nested
