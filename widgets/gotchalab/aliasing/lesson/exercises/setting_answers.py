"""The stub, the solution and the known mistakes of `fix_setting`."""

import copy
from typing import Any


def stub(config: dict[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    new = config.copy()
    section = new
    for key in path[:-1]:
        section = section[key]
    section[path[-1]] = value
    return new


def solution(config: dict[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    new = copy.deepcopy(config)
    section = new
    for key in path[:-1]:
        section = section[key]
    section[path[-1]] = value
    return new


def copies_one_level(config: dict[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    new = dict(config)
    section = new
    for key in path[:-1]:
        section = section[key]
    section[path[-1]] = value
    return new


def copies_two_levels(config: dict[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    new = {k: v.copy() if isinstance(v, dict) else v for k, v in config.items()}
    section = new
    for key in path[:-1]:
        section = section[key]
    section[path[-1]] = value
    return new


def loses_the_copies(config: dict[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    new = config.copy()
    section = new
    for key in path[:-1]:
        section = section[key].copy()
    section[path[-1]] = value
    return new


def copies_nothing(config: dict[str, Any], path: list[str], value: Any) -> dict[str, Any]:
    new = config
    section = new
    for key in path[:-1]:
        section = section[key]
    section[path[-1]] = value
    return new
