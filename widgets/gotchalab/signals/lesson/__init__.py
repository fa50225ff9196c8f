"""What the notebook on signals calls."""

from gotchalab.signals.lesson.exercise import weak_only
from gotchalab.signals.lesson.gloo import with_gloo
from gotchalab.signals.lesson.predictions import safe_orders, weak_ring
from gotchalab.signals.lesson.views import chooser

__all__ = ["chooser", "safe_orders", "weak_only", "weak_ring", "with_gloo"]
