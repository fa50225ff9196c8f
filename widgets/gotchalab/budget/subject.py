"""What this subject gives the shared code."""

from gotchalab.subject import Command, Subject

SUBJECT = Subject(
    core=["largest_part", "step_peak", "lora_saving"],
    poster="gotchalab.budget.lesson.views:poster",
    recordings="gotchalab.budget.lesson.recordings:record",
    commands={
        "fit": Command("plan whether a Hugging Face model fits in memory", "gotchalab.budget.command:main")
    },
)
