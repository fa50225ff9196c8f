"""A prediction on screen."""

import contextlib
import re
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from gotchalab.player import assets
from gotchalab.player.base import Stack
from gotchalab.practice import progress
from gotchalab.practice.panel import STATIC, Panel
from gotchalab.practice.prediction import Choice, Prediction
from gotchalab.practice.progress_format import Entry
from gotchalab.words import plain, spans, verbatim

if TYPE_CHECKING:
    from gotchalab.player.stills import Sheet


def asked(prediction: Prediction) -> Stack:
    stack = Stack()
    Question(prediction, stack)
    return stack


class Question(Panel):
    """Puts itself in `stack`, and the reveal below it once that is earned."""

    _esm = assets.script(STATIC / "question.js")

    def __init__(self, prediction: Prediction, stack: Stack) -> None:
        self._prediction, self._stack = prediction, stack
        self._reveal: Any = None
        earlier = progress.current().entry("predictions", prediction.key)
        self._given: str = earlier["last"]
        self._state = "earlier" if self._given else "skipped" if earlier["skipped"] else "open"
        super().__init__()

    def _act(self, action: str, value: Any) -> None:
        if action == "again":
            self._state, self._given = "open", ""
        elif self._state != "open":
            return
        elif action == "answer":
            self._answer(value)
        elif action == "skip":
            self._state = "skipped"
            self._progress.update(
                "predictions", self._prediction.key, lambda entry: {"skipped": not entry["first"]}
            )
        elif action == "reveal":
            self._state = "revealed"

    def _answer(self, value: Any) -> None:
        prediction = self._prediction
        if prediction.guess:
            given = f"{prediction._number(str(value)):.15g}"
        elif value in range(len(prediction.choices)):
            given = str(prediction.choices[int(value)].value)
        else:
            raise ValueError("Pick one of the choices first.")
        right = prediction._choice_for(given) is prediction._right
        self._state, self._given = "answered", given

        def record(entry: Entry) -> Entry:
            first = {} if entry["first"] else {"first": given, "first_right": right}
            return {"last": given, "last_right": right, **first}

        self._progress.update("predictions", prediction.key, record)

    def _refresh(self) -> None:
        super()._refresh()
        uncovered = self._state != "open" and self._prediction.reveal is not None
        if uncovered and self._reveal is None and self._prediction.reveal:
            self._reveal = self._prediction.reveal()
        self._stack.children = (self, self._reveal) if uncovered else (self,)

    def _describe(self) -> dict[str, Any]:
        prediction = self._prediction
        return {
            "key": prediction.key,
            "question": spans(prediction.question),
            "code": prediction.code,
            "choices": None if prediction.guess else [spans(choice.label) for choice in prediction.choices],
            "unit": prediction.unit,
            "hasReveal": prediction.reveal is not None,
            "verdict": None if self._state == "open" else self._verdict(),
        }

    def _verdict(self) -> dict[str, Any]:
        prediction, right = self._prediction, self._prediction._right
        picked = None
        with contextlib.suppress(ValueError):  # no answer, or one stored for an older form of the question
            picked = prediction._choice_for(self._given)
        said = f"{'Earlier you' if self._state == 'earlier' else 'You'} said {self._name(picked)}"
        if not self._given:
            opening = "Skipped." if self._state == "skipped" else "Nothing was recorded."
            tone, headline = "accent", f"{opening} The answer is {self._name(right, is_answer=True)}."
        elif picked is right:
            exactly = f" It is {right.label}." if prediction.tolerance else ""
            tone, headline = "good", f"{said}, and that is right.{exactly}"
        else:
            tone, headline = "changed", f"{said}, but the answer is {self._name(right, is_answer=True)}."
        why = picked.why if picked and picked is not right else ""
        return {
            "tone": tone,
            "headline": spans(headline),
            "sentences": [spans(sentence) for sentence in (why, prediction.explanation) if sentence],
            "right": self._index(right),
            "picked": self._index(picked),
        }

    def _index(self, choice: Choice | None) -> int | None:
        shown = () if self._prediction.guess else self._prediction.choices
        return next((i for i, other in enumerate(shown) if other is choice), None)

    def _name(self, choice: Choice | None, is_answer: bool = False) -> str:
        if (index := self._index(choice)) is not None:
            # A letter beside a choice such as "BACD" would read as part of it.
            return choice.label if choice and re.fullmatch("[A-Z]+", choice.label) else ascii_uppercase[index]
        return (
            choice.label
            if choice and is_answer
            else verbatim(f"{self._given} {self._prediction.unit}".strip())
        )

    def _lines(self) -> list[str]:
        shown = () if self._prediction.guess else self._prediction.choices
        return [f"{letter}.  {choice.label}" for letter, choice in zip(ascii_uppercase, shown, strict=False)]

    def _draw(self, sheet: "Sheet") -> None:
        sheet.add_heading("Predict", "accent")
        if self._prediction.code:
            sheet.add_code(self._prediction.code)
        for sentence in (self._prediction.question, *self._lines()):
            sheet.add_sentence(sentence)
        sheet.add_sentence("Run the notebook to answer, and then to watch what happens.", "quiet")

    def __repr__(self) -> str:
        return plain("\n  ".join([f"Predict: {self._prediction.question}", *self._lines()]))
