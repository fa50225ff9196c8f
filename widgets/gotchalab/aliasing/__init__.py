"""Lesson 01's tools: watch a program's names and objects, and catch a call that changes its arguments."""

from typing import Any

from gotchalab.aliasing.arguments import changed_arguments
from gotchalab.aliasing.run import trace
from gotchalab.optional import require

__all__ = ["changed_arguments", "trace"]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext gotchalab.aliasing` gives any notebook the `%%trace` magic."""
    require("anywidget", "%%trace")
    from gotchalab.aliasing.magic import register

    register(shell)
