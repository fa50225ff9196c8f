import pytest

from gotchalab import attention
from gotchalab.attention import formulas
from test_layout import with_the_standard_library_alone

SHAPE = {"tokens": 1024, "heads": 16, "width": 1024}


@pytest.mark.parametrize(("path", "table"), [("fast", [140, 536, 1188, 2096]), ("sdpa", [20, 40, 60, 80])])
def test_the_cpu_table(path, table):
    peaks = [attention.peak_bytes(path, **SHAPE | {"tokens": 1024 * n}) for n in (1, 2, 3, 4)]
    assert [round(peak / 2**20) for peak in peaks] == table


def test_names_as_people_type_them():
    clean = attention.peak_bytes("sdpa", **SHAPE, dtype="float16")
    for dtype in ("FP16", "torch.float16", " half "):
        assert attention.peak_bytes("SDPA", **SHAPE | {"tokens": 1024.0}, dtype=dtype) == clean


@pytest.mark.parametrize(
    ("path", "change", "words"),
    [
        ("flash", {}, "'fast' or 'sdpa'"),
        ("fast", {"tokens": 0}, "tokens must be"),
        ("fast", {"batch": 1.5}, "batch must be"),
        ("fast", {"heads": "16"}, "heads must be"),
        ("fast", {"heads": 5}, "multiple of heads"),
        ("fast", {"dtype": "int8"}, "choose from float16"),
    ],
)
def test_bad_input_names_its_cause(path, change, words):
    with pytest.raises(ValueError, match=words):
        attention.peak_bytes(path, **SHAPE | change)


@pytest.mark.parametrize(("budget", "tokens"), [(0, 0), (99, 9), (100, 10), (10**20, 10**10)])
def test_longest_is_the_last_length_that_fits(budget, tokens):
    assert formulas.longest(lambda n: n * n, budget) == tokens


def test_without_torch_the_tools_import_and_say_what_they_need():
    script = """
from gotchalab import attention
try:
    attention.audit(lambda tokens: None)
except ValueError as error:
    print(error)
"""
    said = with_the_standard_library_alone(script)
    assert "needs PyTorch" in said
    assert "pip install torch" in said
