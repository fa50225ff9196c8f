"""The fine-tuning lesson's tool: what a run is likely to cost, and how often it should save."""

from gotchalab.finetune.estimating import estimate
from gotchalab.finetune.sizes import Shape

__all__ = ["Shape", "estimate"]
