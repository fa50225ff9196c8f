"""What this subject gives the shared code."""

from gotchalab.subject import Subject

SUBJECT = Subject(
    core=["dearest", "billed", "full_memory"],
    poster="gotchalab.finetune.lesson.views:poster",
)
