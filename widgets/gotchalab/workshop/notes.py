"""The generated half of each lesson's teaching notes: its wrong predictions, mistakes and solutions."""

from collections.abc import Iterator
from pathlib import Path

from gotchalab import files, shipped
from gotchalab.hosting import catalogue
from gotchalab.practice import Exercise, Prediction
from gotchalab.words import spans

MARK = "<!-- From here on, `python run.py refresh` writes this page from the lesson's code. -->"


def write_notes() -> None:
    if not shipped.CHECKOUT:
        return
    for name, about in catalogue.lessons().items():
        path = page_of(name)
        own = path.read_text("utf-8").partition(MARK)[0] if path.exists() else ""
        heading = f"# Teaching {about.title}\n\n"
        files.replace({path: (own or heading) + generated(name)})


def page_of(name: Path) -> Path:
    assert shipped.CHECKOUT
    return shipped.CHECKOUT / "docs" / "teaching" / f"{name.stem}.md"


def generated(name: Path) -> str:
    about = catalogue.lessons()[name]
    core = about.tasks(about.subject.core)
    blocks = [MARK]
    for task in about.tasks():
        place = "" if task in core else " (going deeper)"
        blocks.append(f"## {type(task).__name__}: {_markdown(task.title)}{place}")
        blocks += _prediction(task) if isinstance(task, Prediction) else _exercise(task)
    return "\n\n".join(blocks) + "\n"


def _prediction(prediction: Prediction) -> Iterator[str]:
    yield _markdown(prediction.question)
    if prediction.code:
        yield _fenced(prediction.code)
    yield f"**Answer: {_markdown(prediction._right.label)}.** {_markdown(prediction.explanation)}"
    rows = [
        (prediction._label(choice), choice.why)
        for choice in prediction.choices
        if choice is not prediction._right
    ]
    if rows:
        cells = (" | ".join(_markdown(cell).replace("|", r"\|") for cell in row) for row in rows)
        yield "\n".join(["| If they say | Tell them |", "|---|---|", *(f"| {row} |" for row in cells)])


def _exercise(exercise: Exercise) -> Iterator[str]:
    yield _fenced(exercise.solution)
    if exercise.moral:
        yield _markdown(exercise.moral)
    yield "Hints, in order:"
    yield "\n".join(f"{number}. {_markdown(hint)}" for number, hint in enumerate(exercise.hints, 1))
    yield "What the check says to the mistakes that it knows:"
    yield "\n".join(
        f"- {_markdown(message)}" for message in dict.fromkeys(m.message for m in exercise.mistakes)
    )


def _fenced(source: str) -> str:
    return f"```py\n{source.strip()}\n```"


def _markdown(sentence: str) -> str:
    pieces = spans(sentence)
    pieces[::2] = [piece.replace("*", r"\*").replace("<", "&lt;") for piece in pieces[::2]]
    return "`".join(pieces)
