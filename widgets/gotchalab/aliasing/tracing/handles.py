"""Names that are only a handle on part of something else: loop variables and short-lived locals."""

import ast
from functools import cache
from typing import NamedTuple

from gotchalab.aliasing.tracing.spelling import LOOKUPS, inner
from gotchalab.aliasing.tracing.statements import Statement

_READERS = (
    "all",
    "any",
    "enumerate",
    "isinstance",
    "len",
    "max",
    "min",
    "print",
    "sorted",
    "str",
    "sum",
    "zip",
)


class Handle(NamedTuple):
    statement: Statement  # that bound it
    sources: list[str]  # the paths that this spelled out

    @property
    def is_loop_variable(self) -> bool:
        return self.statement.is_loop


@cache
def binds_a_handle(statement: Statement, name: str) -> bool:
    """Whether `name` is a loop's variable, a cursor, or a part taken out only to reach inside it."""
    node = statement.node
    if isinstance(node, ast.For | ast.AsyncFor):
        return any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node.target))
    if not isinstance(node, ast.Assign | ast.AnnAssign) or not node.value or not statement.scope:
        return False
    if name in _cursors(statement.scope):
        return isinstance(node.value, ast.Name) or _takes_out(node.value)
    is_short_lived = bool(statement.loops) or not isinstance(statement.scope, ast.Module)
    return is_short_lived and _takes_out(node.value) and name not in _escaping(statement.scope)


def is_read_from(line: int, name: str, scope: ast.AST | None) -> bool:
    """Whether the scope reads `name` on this line or below."""
    return scope is not None and _last_reads(scope).get(name, 0) >= line


def _takes_out(value: ast.expr) -> bool:
    match value:
        case ast.Subscript(slice=key):
            return not any(isinstance(part, ast.Slice) for part in ast.walk(key))
        case ast.Call(ast.Attribute(attr=method)):
            return method in LOOKUPS
        case ast.Call(ast.Name(function)):
            return function in ("getattr", "max", "min", "next")
        case ast.Tuple(parts):
            return all(map(_takes_out, parts))
    return isinstance(value, ast.Attribute)


@cache
def _cursors(scope: ast.AST) -> set[str]:
    """The names that walk down a structure, as in `node = node.next`."""
    found = set()
    for node in ast.walk(scope):
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            root = node.value
            while step := inner(root):
                root = step
            if root is not node.value and getattr(root, "id", "") == target.id:
                found.add(target.id)
    return found


@cache
def _escaping(scope: ast.AST) -> set[str]:
    """The names whose object is returned, yielded, stored or passed on."""
    found = set()
    for node in ast.walk(scope):
        parts: list[ast.AST | None] = []
        match node:
            case ast.Return(value) | ast.Yield(value) | ast.Assign(value=value) | ast.keyword(value=value):
                parts = [value]
            case ast.Tuple(items) | ast.List(items) | ast.Dict(values=items):
                parts = [*items]
            case ast.Call(function, arguments) if getattr(function, "id", "") not in _READERS:
                parts = [*arguments]
        found |= {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}
    return found


@cache
def _last_reads(scope: ast.AST) -> dict[str, int]:
    reads = (
        node for node in ast.walk(scope) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    )
    return {node.id: node.lineno for node in sorted(reads, key=lambda node: node.lineno)}
