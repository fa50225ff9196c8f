"""What this subject gives the shared code."""

from gotchalab.subject import Subject

SUBJECT = Subject(
    core=["safe_orders", "weak_only", "weak_ring"],
    poster="gotchalab.signals.lesson.views:poster",
)
