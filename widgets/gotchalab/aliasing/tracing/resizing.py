"""Keeps `ndarray.resize` working. NumPy refuses to resize an array that anything refers to, as the tracer does."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from gotchalab.aliasing.memory.values import is_a
from gotchalab.aliasing.tracing.writes import Transition

HELPER = "__resize__"


class Redirect(ast.NodeTransformer):
    """Turns `x.resize(…)` into `__resize__(x)(…)`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "resize":
            helper = ast.Call(ast.Name(HELPER, ast.Load()), [node.func.value], [])
            node.func = ast.fix_missing_locations(ast.copy_location(helper, node.func))
        return node


def method(subject: Any, latest: Transition) -> Callable[..., Any]:
    """`subject.resize`, without NumPy's check where the program has one reference to the array and no view."""
    _, snapshot, _, sharing, routes = latest
    state = snapshot.states.get(id(subject))
    if (
        state
        and is_a(type(subject), "numpy", "ndarray")
        and routes.count(state) <= 1
        and state not in sharing
    ):
        return partial(subject.resize, refcheck=False)
    return subject.resize  # type: ignore[no-any-return]
