"""What a lesson's author needs for predictions and exercises."""

from gotchalab.practice.exercise import Exercise
from gotchalab.practice.judging import Miss, expect
from gotchalab.practice.prediction import Prediction
from gotchalab.practice.problem import Mistake
from gotchalab.practice.question import Choice

__all__ = ["Choice", "Exercise", "Miss", "Mistake", "Prediction", "expect"]
