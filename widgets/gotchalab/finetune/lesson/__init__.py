"""What the notebook on fine-tuning calls."""

from gotchalab.finetune.lesson.exercise import billed
from gotchalab.finetune.lesson.predictions import dearest, full_memory
from gotchalab.finetune.lesson.views import how_often

__all__ = ["billed", "dearest", "full_memory", "how_often"]
