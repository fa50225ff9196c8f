"""What notebook 02 calls."""

from gotchalab.attention.lesson.exercises.counting import longest, score_bytes
from gotchalab.attention.lesson.exercises.porting import port_to_sdpa
from gotchalab.attention.lesson.predictions import fewest_scores, in_training, left_behind, matrices_held
from gotchalab.attention.lesson.views import sweep

__all__ = [
    "fewest_scores",
    "in_training",
    "left_behind",
    "longest",
    "matrices_held",
    "port_to_sdpa",
    "score_bytes",
    "sweep",
]
