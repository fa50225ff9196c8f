"""What notebook 03 calls."""

from gotchalab.mps.lesson.exercises.limits import compute_limit, infer_mac
from gotchalab.mps.lesson.exercises.ratios import choose_ratios
from gotchalab.mps.lesson.paste_box import decoder
from gotchalab.mps.lesson.predictions import ratio_zero, tiny_request, where_it_stops, which_macs
from gotchalab.mps.lesson.views import your_mac

__all__ = [
    "choose_ratios",
    "compute_limit",
    "decoder",
    "infer_mac",
    "ratio_zero",
    "tiny_request",
    "where_it_stops",
    "which_macs",
    "your_mac",
]
