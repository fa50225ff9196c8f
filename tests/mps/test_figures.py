"""However a message is wrapped, prefixed or cut, each figure is right or missing."""

import re
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gotchalab.mps import allocator
from gotchalab.mps.reading import read

FIGURES = ("allocated", "other", "limit", "request", "ratio")
MESSAGE = allocator.out_of_memory(16.91, 0.25, 18.13, 1.28)
CUDA = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has 7.79 GiB"

gibibytes = st.integers(1, 40_000).map(lambda hundredths: hundredths / 100)
small = st.one_of(gibibytes, st.integers(0, 2**21).map(lambda size: size / 2**30), st.just(256 / 2**30))
pages = st.integers(2**14, 2**23).map(lambda count: count * 2**14)
messages = st.one_of(
    st.builds(allocator.out_of_memory, small, small, gibibytes, small),
    st.builds("RuntimeError: Invalid buffer size: {:.2f} GiB".format, gibibytes),
    st.builds(
        "[metal::malloc] Attempting to allocate {} bytes which is greater than the maximum allowed buffer size "
        "of {} bytes.".format,
        pages,
        pages,
    ),
    st.builds(
        "allocated buffer, size =   400.00 MiB, ({:8.2f} / {:8.2f})ggml_metal_add_buffer: warning: current "
        "allocated size is greater than the recommended max working set size".format,
        gibibytes,
        gibibytes,
    ),
    st.builds("buffer 'data' size {} is larger than buffer maximum of {}".format, pages, pages),
    st.builds("failed assertion `Failed to allocate private MTLBuffer for size {}'".format, pages),
    st.builds(
        "memorystatus: killing largest compressed process python3.11 [5844] {} MB".format,
        st.integers(1, 10**5),
    ),
    st.builds("RuntimeError: invalid low watermark ratio {:g}".format, gibibytes),
)
PREFIXES = [
    *("", "> ", "E   ", "│ ", "[rank{n}]: ", "app-{n}  | ", "2026-10-01T12:03:{n}.123Z "),
    *("{n}: ", "{n}:", "{n} ", "{n}\t", "{n:4} | ", "{n}│", "{n}. ", "{n}) ", "{n}-", "{n}\n", "0: ", "7 "),
    *("{n}.5s ", "{n}.25 ", "rank{n} ", "mbp python[{n}]: ", "(Worker pid={n}) ", "#{n} "),
]


def figures(text):
    reading = read(text)[0]
    return {name: value for name in FIGURES if (value := getattr(reading, name)) is not None}


def assert_right_or_missing(pasted, message):
    with suppress(ValueError):
        assert figures(pasted).items() <= figures(message).items(), pasted


@settings(max_examples=1500)
@given(
    messages, st.integers(12, 130), st.booleans(), st.sampled_from(PREFIXES), st.integers(1, 120), st.data()
)
def test_wraps_and_prefixes(message, width, at_words, prefix, first, data):
    assert figures(message)
    lines = textwrap.wrap(message, width) if at_words else re.findall(f".{{1,{width}}}", message)
    stride = data.draw(st.sampled_from([1, 1, 7]))
    prefixed = [prefix.format(n=first + stride * i) + line for i, line in enumerate(lines)]
    if data.draw(st.booleans()):  # selected from the middle of its first line
        prefixed[0] = lines[0]
    assert_right_or_missing("\n".join(prefixed), message)


@pytest.mark.parametrize(
    "pasted",
    [
        "rank3 RuntimeError: invalid low watermark ratio 9\nrank3 .31",
        "33.25 memorystatus: killing largest compressed process python3.11 [5844] 53\n34.25  MB",
        "is larger than buffer maximum of 3816587264\nrank24 0",
        "rank4 Failed to allocate private MTLBuffer for size 69825249\nrank4 280'",
        "Failed to allocate private MTLBuffer for size 76 GB",
    ],
)
def test_a_figure_that_a_prefix_may_have_changed_is_missing(pasted):
    assert figures(pasted) == {}


@pytest.mark.parametrize(
    "next_line",
    [
        CUDA,
        "HIP out of memory. Tried to allocate 2.00 GiB",
        "DefaultCPUAllocator: you tried to allocate 96 bytes.",
    ],
)
def test_a_cut_message_takes_nothing_from_the_next_line(next_line):
    for end in range(len(MESSAGE)):
        assert_right_or_missing(f"{MESSAGE[:end]}\n{next_line}", MESSAGE)
    assert "limit" not in figures(MESSAGE.partition("18.13")[0] + "\n16 GB is all that I have")


@pytest.mark.parametrize("prefix", ["{}: ", "{} ", "{:6}\t", "{} | ", "{}\n"])
def test_a_log_with_line_numbers_is_read_whole(prefix):
    lines = (prefix.format(n) + line for n, line in enumerate(textwrap.wrap(MESSAGE, 40), 9))
    assert figures("\n".join(lines)) == figures(MESSAGE)
    assert figures(MESSAGE.replace(" 18.13", "\n2: 18.13")) == figures(MESSAGE)


@pytest.mark.parametrize(
    ("typed", "ratio"),
    [("1,4", 1.4), ("1, and", 1), ("-1", -1), ("1e+06", 1e6), ("0.8\n5", None), ("\n2 failed", None)],
)
def test_a_ratio(typed, ratio):
    assert figures(f"invalid low watermark ratio {typed}").get("ratio") == ratio
