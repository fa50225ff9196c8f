"""A question that the learner answers before seeing what happens."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gotchalab.words import code


@dataclass(frozen=True)
class Choice:
    """`value` is compared with the computed answer. `why` explains the misconception, should it be wrong."""

    value: Any
    why: str = ""
    text: str = ""

    @property
    def label(self) -> str:
        return self.text or code(str(self.value))


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """`answer` runs the code or the model. `reveal` makes the widget that stays covered until the learner answers.

    With `guess`, the learner types a number, right within `tolerance` (a fraction). `choices` are then
    not shown: they are the wrong numbers that get an explanation of their own.
    """

    key: str
    title: str
    question: str
    answer: Callable[[], Any]
    explanation: str
    choices: Sequence[Choice] = ()
    code: str = ""
    reveal: Callable[[], Any] | None = None
    guess: bool = False
    tolerance: float = 0
    unit: str = ""

    def ask(self) -> Any:
        from gotchalab.practice.question import asked

        return asked(self)

    @cached_property
    def _right(self) -> Choice:
        value = self.answer()
        if self.guess:
            return Choice(value, text=self._label(Choice(value)))
        for choice in self.choices:
            if choice.value == value:
                return choice
        raise ValueError(f"Running the code gave {value!r}, which is not among the choices of {self.key!r}.")

    def _label(self, choice: Choice) -> str:
        return f"{choice.value:,.10g} {self.unit}".strip() if self.guess else choice.label

    def _choice_for(self, given: str) -> Choice | None:
        """The choice that a stored or typed answer stands for, if any."""
        if not self.guess:
            return next((choice for choice in self.choices if str(choice.value) == given), None)
        number = self._number(given)
        close = (
            c
            for c in (self._right, *self.choices)
            if abs(number - c.value) <= (self.tolerance + 1e-9) * abs(c.value)
        )
        return next(close, None)

    def _number(self, typed: str) -> float:
        digits = re.sub(r"[\s_]", "", typed[:100].strip().lower().removesuffix(self.unit.lower())).replace(
            "−", "-"
        )
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits):
            digits = digits.replace(",", "")
        try:
            number = float(digits.replace(",", "."))  # a comma that groups no thousands is a decimal one
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise ValueError("Type one number, such as 12 or 0.5.")
        return number
