"""The known causes of memory that grows with the square of the length, and what to do about each."""

from collections.abc import Collection

_SDPA_NAME = "scaled_dot_product_attention"
FAST_OPERATORS = {"aten::_native_multi_head_attention", "aten::_transformer_encoder_layer_fwd"}
MATH_OPERATOR = "aten::_scaled_dot_product_attention_math"
_SWITCH = "torch.backends.mha.set_fastpath_enabled(False)"


def remedy(blamed: Collection[str], operators: Collection[str]) -> str:
    """Advise on the `blamed` modules and operators, which made the growing blocks. `operators` is all that ran."""
    softmax = any("softmax" in name and "log_softmax" not in name for name in blamed)
    if FAST_OPERATORS.intersection(blamed):
        direct = " and pass need_weights=False" if "MultiheadAttention.forward" in blamed else ""
        return f"This is the inference fast path. Call {_SWITCH}{direct}, or port the call to {_SDPA_NAME}."
    if MATH_OPERATOR in blamed:
        return (
            "scaled_dot_product_attention fell back on its math kernel. Give it 4-D inputs "
            "(batch, heads, tokens, size) of one head size and, on the CPU, no dropout."
        )
    if softmax and "MultiheadAttention.forward" in blamed:
        return (
            "nn.MultiheadAttention returns its weights unless told not to. Pass need_weights=False, "
            f"and for inference also call {_SWITCH}."
        )
    if softmax:
        return (
            "This looks like attention written out by hand. Use scaled_dot_product_attention; "
            'in a Hugging Face model, pass attn_implementation="sdpa".'
        )
    if f"aten::{_SDPA_NAME}" in operators and not any("mm" in name or "cdist" in name for name in blamed):
        return (
            f"This looks like a dense mask, with an entry for every pair of tokens. Call {_SDPA_NAME} "
            "yourself, with is_causal=True and no mask, or with a padding mask of shape (batch, 1, 1, tokens)."
        )
    return ""
