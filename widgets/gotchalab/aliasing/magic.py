"""The `%%trace` cell magic."""

from typing import Any

from gotchalab.aliasing.picture.player import player
from gotchalab.aliasing.run import trace
from gotchalab.player import Player


def register(shell: Any) -> None:
    def trace_cell(title: str, cell: str) -> Player:
        """Run this cell as a program of its own, and animate it. Words after %%trace become the title."""
        return player(trace(cell), title.strip())

    shell.register_magic_function(trace_cell, "cell", "trace")
