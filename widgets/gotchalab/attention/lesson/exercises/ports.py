"""Exercise 3's stub, its solution and its known mistakes, each as a learner would write it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor
    from torch.nn import MultiheadAttention


def unmasked(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = None
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def keys_masked(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = ~padding[:, None, None, :]
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def inverted(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = padding[:, None, None, :]
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def inverted_as_float(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = padding[:, None, None, :].float()
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def as_float(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = (~padding)[:, None, None, :].float()
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def passed_through(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = padding
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def three_dimensions(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = ~padding[:, None, :]
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def two_dimensions(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = ~padding
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def queries_masked(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = ~padding[:, None, :, None]
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def expanded(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    from torch.nn import functional

    batch, tokens, width = x.shape
    qkv = functional.linear(x, attention.in_proj_weight, attention.in_proj_bias)
    qkv = qkv.view(batch, tokens, 3, attention.num_heads, -1)
    q, k, v = qkv.permute(2, 0, 3, 1, 4)  # each: batch, heads, tokens, size
    mask = ~padding[:, None, None, :].expand(-1, -1, tokens, -1)
    mixed = functional.scaled_dot_product_attention(q, k, v, attn_mask=mask)
    return attention.out_proj(mixed.transpose(1, 2).reshape(batch, tokens, width))


def module_called(attention: MultiheadAttention, x: Tensor, padding: Tensor) -> object:
    return attention(x, x, x, padding, need_weights=False)[0]
