"""Lesson 02's predictions. Each answer comes from the toy model or from a recorded profiler run."""

from gotchalab.attention.lesson import recordings, toy, views
from gotchalab.attention.lesson.picture.board import MATRIX
from gotchalab.practice import Choice, Prediction

_CALL = """\
attention = nn.MultiheadAttention(width, heads, batch_first=True).eval()
with torch.no_grad():
    attention(x, x, x, key_padding_mask=padding, need_weights=False)"""

_TRAINING = """\
attention = nn.MultiheadAttention(width, heads, dropout=0.1, batch_first=True)
attention.train()
attention(x, x, x, key_padding_mask=padding, need_weights=False)"""


def _matrices(**changes: str) -> int:
    return recordings.outcome(recordings.INCIDENT | changes).peak_bytes // MATRIX


fewest_scores = Prediction(
    key="attention/fewest-scores",
    title="The fewest scores",
    question="Six tokens make 6 × 6 = 36 scores. To get every output exactly, "
    "what is the fewest scores that must be in memory at one time?",
    answer=toy.fewest_scores,
    choices=[
        Choice(36, "All 36 must be computed, but that does not mean that they must be kept.", "All 36"),
        Choice(
            21,
            "Half would mirror the other half only if queries and keys were the same. They are not.",
            "21: one triangle",
        ),
        Choice(
            6,
            "Nearly. Softmax divides by the row's total, but that total can be added up as the scores go by.",
            "6: one row",
        ),
        Choice(1, text="Just 1"),
    ],
    explanation="An output is one sum divided by another, and a sum can be built a piece at a time. "
    "The first tab keeps every score. The second uses four at a time, and one would do.",
    reveal=views.six_tokens,
)

matrices_held = Prediction(
    key="attention/matrices-held",
    title="The call from the incident",
    code=_CALL,
    question="A score matrix here is `heads × tokens × tokens`. On a CPU, how many does this call hold at its peak?",
    answer=_matrices,
    choices=[
        Choice(
            0,
            "That is what the documentation suggests, and it holds for most other settings.",
            "None: it uses SDPA",
        ),
        Choice(1, "True with no mask. With one, softmax writes its weights into a second matrix.", "One"),
        Choice(2, text="Two"),
        Choice(
            3, "Queries, keys and values are three tensors, but small ones: `tokens × width` each.", "Three"
        ),
    ],
    explanation="In eval mode with gradients off, the module takes a shortcut called the fast path, before it "
    "ever gets to SDPA. The fast path builds the scores, and then the weights beside them. Press Play.",
    reveal=views.growth,
)

left_behind = Prediction(
    key="attention/left-behind",
    title="What the call leaves behind",
    question="With 1,024 tokens, 16 heads, a width of 1,024 and `float32`, that call peaks at 140 MiB. "
    "How many MiB does it still hold once it has returned?",
    guess=True,
    unit="MiB",
    tolerance=0.05,
    answer=lambda: round(sum(event.change for event in recordings.timeline("fast")) / 2**20),
    choices=[
        Choice(
            140, "With gradients off, nothing is saved for a backward pass. Each block goes once it is used."
        ),
        Choice(64, "That is one matrix. It would be kept only if you asked for every head's weights."),
        Choice(12, "That is the queries, keys and values, and they are freed too."),
        Choice(0, "Nearly: the caller does get the output."),
    ],
    explanation="Only the output is left: 1,024 tokens × 1,024 numbers × 4 bytes. So comparing memory before "
    "and after a call cannot find this trap. You have to measure the peak.",
    reveal=views.one_call,
)

in_training = Prediction(
    key="attention/in-training",
    title="The same call in training",
    code=_TRAINING,
    question="Training mode rules the fast path out. On a CPU, how many score matrices does this call hold?",
    answer=lambda: _matrices(mode="train", gradients="on", dropout="0.1"),
    choices=[
        Choice(0, "True with `dropout=0`, and that is how training can hide the trap.", "None"),
        Choice(1, "Dropout works on the weights, and it needs matrices of its own.", "One"),
        Choice(2, "That was the fast path. This is another path, with dropout to do as well.", "Two"),
        Choice(3, text="Three"),
    ],
    explanation="The call does reach SDPA. But SDPA picks among several implementations, called kernels, and on a "
    "CPU the tiled one cannot do dropout. Below, switch to train, then to a dropout of 0.1.",
    reveal=views.switchboard,
)
