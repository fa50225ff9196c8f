"""The stub, the solution and the known mistakes of `fix_download`."""

from typing import Any


def stub(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    if isinstance(kinds, str):
        kinds = [kinds]
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
        kinds.append("extras")
    return [known[kind] for kind in kinds]


def solution(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    if isinstance(kinds, str):
        kinds = [kinds]
    kinds = list(kinds)  # a list of our own
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
        kinds.append("extras")
    return [known[kind] for kind in kinds]


def adds_in_place(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    if isinstance(kinds, str):
        kinds = [kinds]
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
        kinds += ["extras"]
    return [known[kind] for kind in kinds]


def splits_a_string(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    kinds = list(kinds)
    if isinstance(kinds, str):
        kinds = [kinds]
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
        kinds.append("extras")
    return [known[kind] for kind in kinds]


def copies_a_string(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    kinds = kinds.copy()
    if isinstance(kinds, str):
        kinds = [kinds]
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
        kinds.append("extras")
    return [known[kind] for kind in kinds]


def loses_the_extras(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    if isinstance(kinds, str):
        kinds = [kinds]
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
    return [known[kind] for kind in kinds]


def keeps_what_append_returns(kinds: Any, extras: str | None = None) -> list[str]:
    known = {"tokenizer": "*.model", "config": "*.json"}
    if isinstance(kinds, str):
        kinds = [kinds]
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"unknown: {kind}")
    if extras:
        known["extras"] = extras
        kinds = kinds.append("extras")
    return [known[kind] for kind in kinds]
