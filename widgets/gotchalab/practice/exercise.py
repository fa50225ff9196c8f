"""A function for the learner to write, judged by what it does."""

from dataclasses import dataclass
from typing import Any

from gotchalab.practice.judging import Function
from gotchalab.practice.problem import Problem


@dataclass(frozen=True, kw_only=True)
class Exercise(Problem):
    """A function for the learner to write, judged by what it does.

    Args:
        key: Its name in the progress file, such as "rounding/half-up". It never changes.
        title: Its name on screen.
        stub: The source that the learner starts from.
        solution: The source of the model solution.
        judge: `judge(function, *inputs)` calls the function, and raises a `Miss` if it did wrong.
        examples: Inputs that are always tried.
        generate: `generate(random, size)` makes more inputs, with sizes from 1 to 6.
        hints: Sentences that open one at a time.
        mistakes: The wrong answers that get a message of their own.
        goal: What the function should do. Pages show it, where the exercise is a choice of fixes.
        moral: What is said once it is solved.
        describe: `describe(*inputs)` words the inputs, where writing out the call would not do.
        picture: `picture(source, *inputs)` returns a widget of the learner's code on a failing input, or None.
        needs: A package without which the check cannot run.
        tries: How many inputs are generated.
        seconds: How long one input may take.
    """

    def check(self, function: Function) -> Any:
        """Try the learner's function, save the attempt, and return the widget that shows the verdict.

        Args:
            function: The learner's function itself, not called.
        """
        from gotchalab.practice.widgets import checked

        return checked(self, function)
