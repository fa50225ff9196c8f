"""Exercises 1 and 2: the bytes of a score matrix, and the longest input that fits."""

from collections.abc import Callable
from random import Random

from gotchalab.attention import formulas
from gotchalab.practice import Exercise, Mistake, expect
from gotchalab.practice.source import edited

_BYTES = """\
def score_bytes(batch, heads, tokens, width, bytes_per_number):
    return batch * tokens * width * bytes_per_number
"""
_LONGEST = """\
def longest(budget, heads, bytes_per_number):
    return budget // (heads * bytes_per_number)
"""


def _bytes_as(product: str) -> str:
    return edited(_BYTES, "batch * tokens * width * bytes_per_number", product)


def _longest_as(expression: str) -> str:
    return "import math\n\n\n" + edited(_LONGEST, "budget // (heads * bytes_per_number)", expression)


def _judge_bytes(
    function: Callable[..., int], batch: int, heads: int, tokens: int, width: int, size: int
) -> None:
    expect(function(batch, heads, tokens, width, size), batch * heads * tokens**2 * size)


def _judge_longest(function: Callable[..., int], budget: int, heads: int, size: int) -> None:
    expect(
        function(budget, heads, size), formulas.longest(lambda tokens: 2 * heads * tokens**2 * size, budget)
    )


def _shape(random: Random, size: int) -> tuple[int, ...]:
    heads = random.randint(2, 2 * size + 1)
    return random.randint(1, size), heads, random.randint(3, 5**size), 4 * heads, random.choice([2, 4, 8])


def _budget(random: Random, size: int) -> tuple[int, ...]:
    heads, number, tokens = random.randint(1, 3 * size), random.choice([2, 4]), random.randint(3, 5**size)
    exact = 2 * heads * number * tokens**2
    return exact + random.choice([0, -1, random.randrange(exact)]), heads, number


score_bytes = Exercise(
    key="attention/score-bytes",
    goal="It should return the bytes of `scores`, for all the heads and the whole batch.",
    title="The bytes of a score matrix",
    stub=_BYTES,
    solution=_bytes_as("batch * heads * tokens**2 * bytes_per_number"),
    judge=_judge_bytes,
    examples=[(1, 2, 3, 8, 4), (1, 16, 4096, 1024, 4)],
    generate=_shape,
    describe=lambda batch, heads, tokens, width, size: (
        f"`{batch=}, {heads=}, {tokens=}, {width=}, bytes_per_number={size}`"
    ),
    hints=[
        "Look at `scores.shape` above. Multiply its four sizes, and then think of the bytes.",
        "Each head of each input has a table of its own, with a row and a column for every token.",
        "One argument is not needed. A score is one number, however many the query and key had.",
    ],
    mistakes=[
        Mistake(
            _bytes_as("batch * tokens**2 * bytes_per_number"), "That is one head. Each has its own matrix."
        ),
        Mistake(
            _bytes_as("heads * tokens**2 * bytes_per_number"),
            "That is one input. Each in the batch has its own.",
        ),
        Mistake(_bytes_as("batch * heads * tokens**2"), "That counts the scores. Each takes several bytes."),
        Mistake(
            _bytes_as("batch * heads * tokens**2 * width * bytes_per_number"),
            "The width is summed away: a query times a key is one number.",
        ),
        Mistake(
            _bytes_as("batch * heads * tokens * width * bytes_per_number"),
            "A row has a score for each token, not for each number of the width.",
        ),
        Mistake(
            _bytes_as("batch * heads * tokens ^ 2 * bytes_per_number"),
            "In Python, `^` is not a power. Write `**`.",
        ),
    ],
    moral="Try `score_bytes(1, 16, 32120, 1024, 2) / 2**30`. That is the request that failed in the incident.",
)

longest = Exercise(
    key="attention/longest",
    title="The longest input that fits",
    stub=_LONGEST,
    solution=_longest_as("math.isqrt(budget // (2 * heads * bytes_per_number))"),
    judge=_judge_longest,
    examples=[(400, 2, 4), (2**33, 16, 4)],
    generate=_budget,
    describe=lambda budget, heads, size: f"`{budget=}, {heads=}, bytes_per_number={size}`",
    hints=[
        "Two matrices take `2 * heads * tokens**2 * bytes_per_number` bytes. Solve that for `tokens`.",
        "Divide the budget by everything except `tokens**2`, and take the square root.",
        "Round down. `math.isqrt` takes the root of a whole number and does that for you.",
    ],
    mistakes=[
        Mistake(
            _longest_as("math.isqrt(budget // (heads * bytes_per_number))"),
            "That leaves room for one matrix only.",
        ),
        Mistake(
            _longest_as("budget // (2 * heads * bytes_per_number)"),
            "That is `tokens**2`. Take its square root.",
        ),
        Mistake(
            _longest_as("round(math.sqrt(budget / (2 * heads * bytes_per_number)))"),
            "Rounding to the nearest can go up, and then it does not fit. Round down.",
        ),
        Mistake(
            _longest_as("math.sqrt(budget / (2 * heads * bytes_per_number))"),
            "There is no such thing as part of a token. Round down to a whole number.",
        ),
        Mistake(
            _longest_as("math.isqrt(budget // (heads * bytes_per_number)) // 2"),
            "Half the tokens take a quarter of the memory. Halve the budget, before the square root.",
        ),
    ],
    moral="Because of the square root, a GPU with twice the memory buys only 41% more tokens.",
)
