"""The real attention calls that the lesson measures."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from gotchalab.attention.profiling import Measurement, measure


def through_sdpa(attention: nn.MultiheadAttention, x: Tensor, padding: Tensor | None) -> Tensor:
    """What `attention(x, x, x, key_padding_mask=padding)` returns first, with no score matrix."""
    projected = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    q, k, v = projected.view(*x.shape[:2], 3, attention.num_heads, -1).permute(2, 0, 3, 1, 4)
    mask = None
    if padding is not None:
        mask = torch.zeros_like(padding, dtype=x.dtype).masked_fill_(padding, -torch.inf)[:, None, None]
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    output: Tensor = attention.out_proj(mixed.transpose(1, 2).flatten(2))
    return output


def inference(
    path: str,
    *,
    tokens: int,
    heads: int,
    width: int,
    batch: int = 1,
    dtype: str = "float32",
    masked: bool = True,
) -> Measurement:
    """Measures the call that `formulas.peak_bytes` predicts."""
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        attention = nn.MultiheadAttention(width, heads, batch_first=True, dtype=getattr(torch, dtype)).eval()
        x = torch.randn(batch, tokens, width, dtype=getattr(torch, dtype))
        padding = _padding(batch, tokens) if masked else None
        if path == "sdpa":
            return measure(lambda: through_sdpa(attention, x, padding))
        return _with_fast_path(True, lambda: attention(x, x, x, key_padding_mask=padding, need_weights=False))


def with_switches(setting: dict[str, str], *, tokens: int, heads: int, width: int) -> Measurement:
    """Measures `nn.MultiheadAttention` with one choice for each of the switchboard's switches."""
    batch_first = setting["batch_first"] == "True"
    with torch.random.fork_rng(devices=[]), torch.set_grad_enabled(setting["gradients"] == "on"):
        attention = nn.MultiheadAttention(width, heads, float(setting["dropout"]), batch_first=batch_first)
        attention.train(setting["mode"] == "train")
        x = torch.randn((1, tokens, width) if batch_first else (tokens, 1, width))
        padding = _padding(1, tokens)
        masks: dict[str, dict[str, Any]] = {
            "none": {},
            "padding": {"key_padding_mask": padding},
            "float": {"key_padding_mask": torch.where(padding, -torch.inf, 0.0)},
            "causal": {"attn_mask": torch.ones(tokens, tokens, dtype=torch.bool).triu(1)},
        }
        options = masks[setting["mask"]] | {"need_weights": setting["need_weights"] == "True"}
        return _with_fast_path(setting["fast path"] == "allowed", lambda: attention(x, x, x, **options))


def _padding(batch: int, tokens: int) -> Tensor:
    return (torch.arange(tokens) > tokens * 0.9).repeat(batch, 1)


def _with_fast_path(allowed: bool, call: Callable[[], object]) -> Measurement:
    before = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(allowed)
    try:
        return measure(call)
    finally:
        torch.backends.mha.set_fastpath_enabled(before)
