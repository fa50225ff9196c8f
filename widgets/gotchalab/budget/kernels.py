"""Making the meta device choose the kernels that a real device would, where that changes the memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from gotchalab.attention import formulas

aten = torch.ops.aten


@contextmanager
def on_meta(device: str) -> Iterator[None]:
    """Put new tensors on the meta device, and have it act as the `device` named."""
    with torch.device("meta"), _Kernels(device):
        yield


class _Kernels(TorchFunctionMode):
    def __init__(self, device: str) -> None:
        super().__init__()
        self._device = device

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func is functional.scaled_dot_product_attention:
            return self._attention(*args, **kwargs)
        if (
            func is functional.dropout
            and self._device == "cuda"
            and kwargs["training"]
            and 0 < kwargs["p"] < 1
        ):
            return torch.native_dropout(args[0], kwargs["p"], True)[0]  # it keeps a mask of bools, not floats
        if func in (torch.tensor, torch.as_tensor) and not isinstance(args[0], Tensor):
            return func(*args, **kwargs | {"device": "cpu"}).to("meta")  # so that the ledger sees its values
        if func is Tensor.__getitem__ and isinstance(args[1], tuple):  # likewise for x[:, [0, -1]]
            index = (torch.tensor(one, device="cpu") if isinstance(one, list) else one for one in args[1])
            return func(args[0], tuple(index))
        return func(*args, **kwargs)

    def _attention(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        attn_mask: Tensor | None = None,
        dropout_p: float = 0,
        is_causal: bool = False,
        **options: Any,
    ) -> Any:
        """Follow `scaled_dot_product_attention`'s own choice of kernel. On the meta device it is always math."""
        heads = query, key, value
        if attn_mask is not None and attn_mask.dtype == torch.bool:
            attn_mask = torch.where(attn_mask, query.new_zeros(()), -torch.inf)
        can_fuse = all(one.dim() == 4 and one.stride(-1) == 1 for one in heads)
        one_size = query.size(-1) == value.size(-1)
        trains_bias = attn_mask is not None and attn_mask.requires_grad
        if can_fuse and self._device == "cpu" and one_size and not dropout_p and not trains_bias:
            output = aten._scaled_dot_product_flash_attention_for_cpu(
                *heads, 0, is_causal, attn_mask=attn_mask
            )[0]
            rows, columns = formulas.tile(query.size(-2))
            query.new_empty(
                formulas.THREADS, rows, columns + 2 + query.size(-1), dtype=torch.float32
            )  # the tiles
            return output
        if can_fuse and self._device == "cuda":
            if query.element_size() == 2 and attn_mask is None and one_size and query.size(-1) <= 256:
                return aten._scaled_dot_product_flash_attention(*heads, dropout_p, is_causal)[0]
            if query.size(1) == key.size(1):  # it cannot share keys among heads
                bias = None if attn_mask is None else attn_mask.expand(*query.shape[:3], key.size(2))
                return aten._scaled_dot_product_efficient_attention(*heads, bias, True, dropout_p, is_causal)[
                    0
                ]
        return functional.scaled_dot_product_attention(*heads, attn_mask, dropout_p, is_causal, **options)
