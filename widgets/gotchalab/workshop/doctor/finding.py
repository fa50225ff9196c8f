"""One line of the doctor's output."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """A FAIL stops the lessons. A note only limits them."""

    state: Literal["ok", "note", "FAIL"]
    words: str
    fix: str = ""
