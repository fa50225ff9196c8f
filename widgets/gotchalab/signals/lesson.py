"""What the notebook on signals calls."""

from gotchalab.signals.exercise import weak_only
from gotchalab.signals.gloo import with_gloo
from gotchalab.signals.predictions import safe_orders, weak_ring
from gotchalab.signals.views import chooser

__all__ = ["chooser", "safe_orders", "weak_only", "weak_ring", "with_gloo"]
