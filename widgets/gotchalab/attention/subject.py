"""What this subject gives the shared code."""

from gotchalab.subject import Subject

SUBJECT = Subject(
    core=["fewest_scores", "score_bytes", "matrices_held"],
    deeper=["left_behind", "in_training", "longest", "port_to_sdpa"],
    poster="gotchalab.attention.lesson.views:poster",
    recordings="gotchalab.attention.lesson.recordings:record",
)
