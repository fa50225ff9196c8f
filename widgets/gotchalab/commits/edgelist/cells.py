"""The names in a list of edges: cleaning them, and refusing those that may be something else."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gotchalab.commits.naming import named, short

ARROW = re.compile(r"\s*(<-+>|[-=–—]+>+|[→⟶⇒➔➜]|<-+|[←⟵⇐])\s*")
HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,64}")
SEPARATOR = re.compile(r"[,;|\t\n\uff0c\uff1b、]")

_NOTHING = re.compile(
    r"[(<\[]?(none|null|nil|nan|#?n/?a|no parents?|nothing|\\n|[-–—_?∅]*|0{7,})[)>\]]?", re.I
)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\0\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")  # colours too
_EXPONENT = re.compile(r"\d\.\d+e[-+]?\d+|\de[-+]\d+", re.IGNORECASE)
_WRAPPED = re.compile(r"([\"'`]|\*\*)(.*)\1|[“\u2018„](.*)[”’“]")


class Entry(NamedTuple):
    """An edge as `[before, after]`, or one commit, with the number of the line that gives it."""

    line: int
    names: list[str]


def cleaned(cell: str) -> str:
    """Return a name without its quotes and its invisible differences, or "" for a word such as "none"."""
    name = re.sub(r"[^\S\t\n]+", " ", unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))).strip()
    if wrapped := _WRAPPED.fullmatch(name):
        name = (wrapped[2] or wrapped[3] or "").strip()
    return "" if _NOTHING.fullmatch(name) else name


def check(entries: Sequence[Entry], has_heading: bool) -> None:
    """Raise a ValueError for anything that would be read as a commit, and is more likely something else."""
    tied = {name for _, names in entries if len(names) == 2 for name in names}
    if not tied:
        raise ValueError(
            "There is no edge here: write one on each line, as `before,after` or `before -> after`."
        )
    if not has_heading:
        _check_first(entries[0], entries[1:])
    known = {name for _, names in entries for name in names}
    is_prose, is_spaced = any(map(_is_wordy, tied)), any(" " in name for name in tied)
    for line, names in entries:
        for name in names:
            if _is_several(name, known, is_alone=name not in tied):
                raise ValueError(
                    f"Line {line} has “{short(name)}”, which could be one commit or several: "
                    "write one edge on each line, with the same separator throughout."
                )
            if _EXPONENT.fullmatch(name):
                raise ValueError(
                    f"Line {line} has {name}, as if a spreadsheet took a name for a number: save it as text."
                )
            if name not in tied and ((_is_wordy(name) and not is_prose) or (" " in name and not is_spaced)):
                raise ValueError(
                    f"Line {line} ({short(name)}) could be a note, or a commit with no edge: "
                    "start a note with “# ”, or name the commit like the others."
                )
    _check_spellings(entries)


def _check_first(first: Entry, rest: Sequence[Entry]) -> None:
    """A first line of words that no other line uses may be a heading in words that we do not know."""
    others = [name for _, names in rest for name in names]
    if not others or not any(map(_is_wordy, first.names)) or set(first.names) & set(others):
        return
    message = (
        f"Line {first.line} ({named(first.names)}) could be a heading, or commits: "
        "put the heading `before,after` above the commits, or start a title with “# ”."
    )
    is_edge = len(first.names) == 2
    has_likes = any(len(names) == 2 and all(others.count(name) == 1 for name in names) for _, names in rest)
    if not any(map(_is_wordy, others)) or (is_edge and not has_likes):
        raise ValueError(message)
    warnings.warn(f"{message} It is read as commits.", stacklevel=6)


def _is_wordy(name: str) -> bool:
    return bool(re.search(r"[^\W\d_a-fA-F]", name) and re.search(r"[^\W\d]{3}", name))


def _is_several(name: str, known: set[str], is_alone: bool) -> bool:
    """A subject such as "Load, then train" is one name, as long as it is in an edge and its parts are not."""
    parts = [part.strip() for part in SEPARATOR.split(ARROW.sub(",", name))]
    if len(parts) > 1:
        return is_alone or any(part in known for part in parts) or bool(re.search(r"[,;|]\S|[\t\n]", name))
    words = re.split(r"\s*[&+/<>]\s*| and | ", name)
    return len(words) > 1 and all(word in known or HASH.fullmatch(word) for word in words)


def _check_spellings(entries: Sequence[Entry]) -> None:
    """Refuse two names that are probably one commit: B and b, 1 and 1.0, or a hash at two lengths."""
    lines = {name: line for line, names in reversed(entries) for name in names}
    keys = sorted((_plainest(name), name) for name in lines)
    for (key, one), (next_key, other) in pairwise(keys):
        if key == next_key or (HASH.fullmatch(key) and HASH.fullmatch(next_key) and next_key.startswith(key)):
            how = "upper and lower case" if one.casefold() == other.casefold() else "two ways"
            raise ValueError(
                f"One name seems to be written in {how}, as {one} on line {lines[one]} and {other} on line "
                f"{lines[other]}: spell each commit one way."
            )


def _plainest(name: str) -> str:
    plain = re.sub(r"</?\w+>", "", unicodedata.normalize("NFKC", name).casefold()).strip('.:*"()[]{}')
    return re.sub(r"^0+(?=\d+$)|(?<=\d)\.0+$", "", plain)
