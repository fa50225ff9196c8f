"""The stub, the solution and the known mistakes of `catch_the_tuple`."""

# ruff: noqa: PT017  (the learner has no pytest to hand)

from collections.abc import Callable


def stub(check_kind: Callable[[str], None]) -> None:
    try:
        check_kind("tokeniser")
    except ValueError as error:
        assert "Unknown kind" in str(error)
    else:
        raise AssertionError("no error was raised")


def solution(check_kind: Callable[[str], None]) -> None:
    try:
        check_kind("tokeniser")
    except ValueError as error:
        assert "Unknown kind" in str(error)
        assert len(error.args) == 1
    else:
        raise AssertionError("no error was raised")


def always_passes(check_kind: Callable[[str], None]) -> None:
    try:
        check_kind("tokeniser")
    except ValueError as error:
        assert "tokeniser" in str(error)
    else:
        raise AssertionError("no error was raised")


def asserts_the_bug(check_kind: Callable[[str], None]) -> None:
    try:
        check_kind("tokeniser")
    except ValueError as error:
        assert len(error.args) == 3
    else:
        raise AssertionError("no error was raised")


def always_fails(check_kind: Callable[[str], None]) -> None:
    try:
        check_kind("tokeniser")
    except ValueError as error:
        assert str(error) == "Unknown kind"
    else:
        raise AssertionError("no error was raised")
