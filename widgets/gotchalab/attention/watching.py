"""Seeing which modules run, without hooks or modes: either of those can switch the fast path off."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import torch


@dataclass
class Seen:
    """About the `nn.MultiheadAttention` calls that did not take the fast path."""

    reasons: list[str] = field(default_factory=list)  # in torch's own words
    modes: set[str] = field(default_factory=set)  # what would differ at inference
    fast_path_off: bool = False


@contextmanager
def watching() -> Iterator[Seen]:
    """Note why the fast path is not taken, and give the profiler a span for each `forward`."""
    seen = Seen()
    spans: dict[FrameType, ExitStack] = {}

    def on_event(frame: FrameType, event: str, _result: Any) -> None:
        if event == "call" and frame.f_code.co_name == "forward":
            name = frame.f_code.co_qualname.rpartition("<locals>.")[2]
            spans[frame] = ExitStack()
            spans[frame].enter_context(torch.profiler.record_function(name))
        elif event == "return" and frame in spans:
            spans.pop(frame).close()
            if frame.f_code is torch.nn.MultiheadAttention.forward.__code__:
                _note(dict(frame.f_locals), seen)

    previous = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield seen
    finally:
        sys.setprofile(previous)


def _note(names: dict[str, Any], seen: Seen) -> None:
    if not (reason := names.get("why_not_fast_path")):
        return
    seen.reasons.append(reason)
    module = names["self"]
    if not module.batch_first:  # then no mode would reach the fast path
        return
    seen.fast_path_off |= not torch.backends.mha.get_fastpath_enabled()
    trainable = any(tensor.requires_grad for tensor in (names["query"], *module.parameters()))
    modes = {
        "training mode": module.training,
        "gradients on": torch.is_grad_enabled() and trainable,
        "autocast": torch.is_autocast_enabled(),
    }
    seen.modes.update(mode for mode, holds in modes.items() if holds)
