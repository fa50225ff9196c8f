"""What this subject gives the shared code."""

from gotchalab.subject import Command, Subject

SUBJECT = Subject(
    core=["largest_part", "lora_saving", "step_peak"],
    poster="gotchalab.budget.lesson.views:poster",
    recordings="gotchalab.budget.lesson.recordings:record",
    commands={
        "fit": Command("plan whether a Hugging Face model fits in memory", "gotchalab.budget.command:main")
    },
)
