"""What this subject gives the shared code."""

from gotchalab.subject import Subject

SUBJECT = Subject(
    core=["too_far", "measure_span", "joined_stride"],
    poster="gotchalab.strides.lesson.views:poster",
)
