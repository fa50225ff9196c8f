"""The tools after `pip install --no-deps`."""

import sys

import pytest

from gotchalab.aliasing import trace
from test_layout import with_the_standard_library_alone as alone


def test_tracing():
    source = "def f(x):\n    x[0] = 7\na = bytearray(4)\neven, odd = memoryview(a)[::2], memoryview(a)[1::2]\nf(odd)"
    script = f"""
from gotchalab.aliasing import trace
run = trace({source!r})
print(run.error, run.mutations[0].line, run.shares("a", "odd"), run.shares("even", "odd"))
try:
    run._repr_mimebundle_()
except ValueError as error:
    print(error)
"""
    facts, refusal = alone(script).splitlines()
    assert facts == "None 2 True False"
    assert "pip install anywidget" in refusal


def test_a_buffer_does_not_bring_numpy_into_the_program():
    assert trace("import sys\na = bytearray(1)\nprint('numpy' in sys.modules)").stdout == "False\n"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the limit needs psutil")
def test_the_memory_limit():
    source = "x = b'x' * 10**8; sum(range(10**13))"
    assert "50 MiB" in alone(
        f"from gotchalab.aliasing import trace; print(trace({source!r}, memory_mib=50).stopped)"
    )


def test_changed_arguments():
    call = "changed_arguments(lambda x: x.reverse(), array.array('d', [1, 2]))"
    assert alone(f"import array; from gotchalab.aliasing import *; print({call})").startswith(
        "(<x[0] changed from 1.0 to 2.0"
    )
