"""What the notebook on fine-tuning calls."""

from gotchalab.finetune.exercise import billed
from gotchalab.finetune.predictions import dearest, full_memory
from gotchalab.finetune.views import how_often

__all__ = ["billed", "dearest", "full_memory", "how_often"]
