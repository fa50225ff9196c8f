"""What the notebook on where the memory goes calls."""

from gotchalab.budget.lesson.exercise import step_peak
from gotchalab.budget.lesson.predictions import largest_part, lora_saving

__all__ = ["largest_part", "lora_saving", "step_peak"]
