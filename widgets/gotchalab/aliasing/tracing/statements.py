"""The statement that each line belongs to. A step is a statement, however many lines it takes."""

import ast
import re
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


@dataclass(frozen=True)
class Statement:
    """For a compound statement, its header alone."""

    first: int
    last: int
    node: ast.AST | None = None
    source: str = ""

    @cached_property
    def body(self) -> range:
        inside = getattr(self.node, "body", None)
        return range(inside[0].lineno, inside[-1].end_lineno + 1) if inside else range(0)

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, ast.For | ast.AsyncFor | ast.While)

    @property
    def is_one_line_loop(self) -> bool:
        return self.is_loop and self.last in self.body

    def position_of(self, expression: str) -> int | None:
        """Where the statement first mentions a name or a path such as `config['optim']`."""
        found = re.search(rf"(?<![\w.']){re.escape(expression)}(?!\w)", self.source.replace('"', "'"))
        return found.start() if found else None


class Statements:
    def __init__(self, source: str) -> None:
        self._lines = source.split("\n")
        self._by_line: dict[int, Statement] = {}
        self.methods: set[int] = set()  # the first lines of functions whose first parameter is the receiver
        self._functions: set[tuple[str, int]] = set()  # each one's name and first line
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                statement = self._statement(node)
                for line in range(statement.first, statement.last + 1):
                    self._by_line.setdefault(line, statement)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                self._functions.add((node.name, self._statement(node).first))
            if isinstance(node, ast.ClassDef):
                self.methods.update(
                    self._statement(member).first for member in node.body if _is_method(member)
                )

    def at(self, line: int) -> Statement:
        return self._by_line.get(line) or Statement(line, line)

    def is_function(self, code: CodeType) -> bool:
        """Whether the program wrote this as a `def` or a `lambda`."""
        return code.co_name == "<lambda>" or (code.co_name, code.co_firstlineno) in self._functions

    def _statement(self, node: ast.stmt | ast.ExceptHandler) -> Statement:
        first = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
        last = node.end_lineno or first
        if any(hasattr(node, block) for block in _BLOCKS):
            parts = [
                part for name, value in ast.iter_fields(node) if name not in _BLOCKS for part in _nodes(value)
            ]
            ends = (getattr(inner, "end_lineno", 0) for part in parts for inner in ast.walk(part))
            last = max([node.lineno, *ends])
        return Statement(first, last, node, "\n".join(self._lines[first - 1 : last]))


def _nodes(value: object) -> list[ast.AST]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, ast.AST)]


def _is_method(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return False
    return not any(isinstance(d, ast.Name) and d.id == "staticmethod" for d in node.decorator_list)
