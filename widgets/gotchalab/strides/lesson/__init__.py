"""What the notebook on strides calls."""

from gotchalab.strides.lesson.exercise import measure_span
from gotchalab.strides.lesson.predictions import joined_stride, too_far

__all__ = ["joined_stride", "measure_span", "too_far"]
