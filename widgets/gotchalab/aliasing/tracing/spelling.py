"""The paths that a statement spells out, with its variable keys filled in. None of its code is run."""

import ast
import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gotchalab.aliasing.memory import values
from gotchalab.aliasing.memory.heap import ObjectState, Snapshot
from gotchalab.aliasing.tracing.statements import Statement

LOOKUPS = ("get", "setdefault")
_UNKNOWN = object()
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
}
_TEXT_METHODS = ("casefold", "lower", "strip", "title", "upper")


class _Found(NamedTuple):
    path: str
    value: Any  # unknown where the path could be followed only part of the way


class Spelling:
    """`scopes` are where to look names up, in order."""

    def __init__(self, statement: Statement, scopes: Sequence[dict[str, Any]], snapshot: Snapshot) -> None:
        self._statement, self._scopes, self._snapshot = statement, scopes, snapshot

    def paths(self) -> list[str]:
        """What it assigns into comes first, then what it calls a method of, and then what it only reads."""
        return list(dict.fromkeys(path for node in self._expressions() if (path := self._follow(node).path)))

    def indices(self) -> list[tuple[int, ...]]:
        """The whole numbers in the subscripts that it assigns to."""
        targets = (node for node in self._statement.nodes if isinstance(node, ast.Subscript))
        keys = (self._value(node.slice) for node in targets if isinstance(node.ctx, ast.Store))
        return [key if type(key) is tuple else (key,) for key in keys]

    def _expressions(self) -> Iterator[ast.AST]:
        nodes = self._statement.nodes
        for node in nodes:
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                yield node.value
        yield from (node.target for node in nodes if isinstance(node, ast.AugAssign))
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and not inner(node):
                yield node.func.value
        base = {
            *map(inner, nodes),
            *(node.func for node in nodes if isinstance(node, ast.Call) and inner(node)),
        }
        nodes = [node for node in nodes if not isinstance(getattr(node, "ctx", None), ast.Store)]
        yield from (
            node for node in nodes if node not in base and (isinstance(node, ast.Name) or inner(node))
        )

    def _follow(self, node: ast.AST) -> _Found:
        if isinstance(node, ast.Name):
            return _Found(
                node.id, next((names[node.id] for names in self._scopes if node.id in names), _UNKNOWN)
            )
        if not (base := inner(node)):
            return _Found("", _UNKNOWN)
        path, holder = self._follow(base)
        if not (state := self._snapshot.states.get(id(holder))):
            return _Found(path, _UNKNOWN)
        _, items, _, names, attributes = state.contents
        if isinstance(node, ast.Attribute):
            slot = len(items) + names.index(node.attr) if node.attr in names else None
        else:
            slot = _slot(
                state, self._value(node.args[0] if isinstance(node, ast.Call) else vars(node)["slice"])
            )
        return (
            _Found(path, _UNKNOWN)
            if slot is None
            else _Found(path + state.place(slot), (items + attributes)[slot])
        )

    def _value(self, node: ast.AST) -> Any:
        """The value of a key."""
        match node:
            case ast.Constant(value):
                return value
            case ast.Tuple(parts):
                return tuple(map(self._value, parts))
            case ast.UnaryOp(ast.USub(), operand) if type(value := self._value(operand)) is int:
                return -value
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                a, b = self._value(left), self._value(right)
                is_arithmetic = type(a) is type(b) is int and (
                    b or not isinstance(op, ast.Mod | ast.FloorDiv)
                )
                if is_arithmetic or (type(a) is type(b) is str and isinstance(op, ast.Add)):
                    return _OPERATORS[type(op)](a, b)
            case ast.JoinedStr(parts):
                pieces = list(map(self._value, parts))
                if all(type(piece) in (str, int) for piece in pieces):
                    return "".join(map(str, pieces))
            case ast.FormattedValue(base, -1, None):
                return self._value(base)
            case ast.Call(ast.Attribute(base, method), []) if method in _TEXT_METHODS:
                if type(text := self._value(base)) is str:
                    return getattr(text, method)()
            case ast.Subscript(base, index) if type(sequence := self._value(base)) in (str, tuple):
                position = self._value(index)
                if type(position) is int and -len(sequence) <= position < len(sequence):
                    return sequence[position]
            case _:
                return self._follow(node).value
        return _UNKNOWN


def _slot(state: ObjectState, key: Any) -> int | None:
    keys, items, _, names, _ = state.contents
    if state.kind == "mapping":
        token = values.token(key)
        return next((slot for slot, known in enumerate(keys) if values.token(known) == token), None)
    if state.kind == "module" and type(key) in (int, str):
        return names.index(str(key)) if str(key) in names else None
    return key % len(items) if type(key) is int and -len(items) <= key < len(items) else None


def inner(node: ast.AST) -> ast.expr | None:
    """The `x` of `x.name`, `x[key]` or `x.get(key)`."""
    match node:
        case ast.Attribute(value) | ast.Subscript(value):
            return value
        case ast.Call(ast.Attribute(value, method), [_, *_]) if method in LOOKUPS:
            return value
    return None
