"""The strides lesson's tools: how far apart a tensor's numbers lie, and a hook that packs a wide gradient."""

from gotchalab.strides.spanning import byte_span, pack_if_wide

__all__ = ["byte_span", "pack_if_wide"]
