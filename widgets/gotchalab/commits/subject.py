"""What this subject gives the shared code."""

from gotchalab.subject import Subject

SUBJECT = Subject(
    core=["how_many", "check_order", "closer_order"],
    deeper=["count_by_recursion", "ready_pick", "sample_fairly", "squashed_orders", "beat_edit_distance"],
    poster="gotchalab.commits.lesson.views:poster",
    checks={"git": "gotchalab.commits.doctor:git"},
)
