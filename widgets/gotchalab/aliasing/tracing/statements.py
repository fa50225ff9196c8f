"""The statement that each line belongs to. A step is a statement, however many lines it takes."""

import ast
import re
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType

_COPYING = {"copy", "dict", "list", "replace", "tuple"}
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


@dataclass(frozen=True, eq=False)
class Statement:
    """For a compound statement, its header alone."""

    first: int
    last: int
    node: ast.AST | None = None
    source: str = ""
    scope: ast.AST | None = None  # the function or the module that it is in
    loops: tuple[
        ast.stmt, ...
    ] = ()  # around it in that scope, outermost first; a loop's header counts as inside
    parts: list[ast.AST] = field(default_factory=list)  # all that runs on its lines

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return [node for part in self.parts for node in ast.walk(part)]

    @cached_property
    def called(self) -> set[str]:
        """The names of the functions and methods that it calls."""
        callees = (node.func for node in self.nodes if isinstance(node, ast.Call))
        return {getattr(callee, "attr", None) or getattr(callee, "id", "") for callee in callees}

    @cached_property
    def copies(self) -> bool:
        """Whether it reads as if it made a copy."""
        return bool(self.called & _COPYING) or bool(re.search(r"\[:\]|\[\*|\{\*\*", self.source))

    @cached_property
    def body(self) -> range:
        inside = getattr(self.node, "body", None)
        return range(inside[0].lineno, inside[-1].end_lineno + 1) if inside else range(0)

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, _LOOPS)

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
        self.tree = ast.parse(source)
        self._add(self.tree, self.tree, ())

    def _add(self, parent: ast.AST, scope: ast.AST, loops: tuple[ast.stmt, ...]) -> None:
        for node in (node for block in _BLOCKS for node in _nodes(getattr(parent, block, []))):
            if not isinstance(node, ast.stmt | ast.ExceptHandler):  # a `case`
                self._add(node, scope, loops)
                continue
            around = (*loops, node) if isinstance(node, _LOOPS) else loops
            first, last, parts = _extent(node)
            statement = Statement(first, last, node, "\n".join(self._lines[first - 1 : last]), scope, around)
            for line in range(first, last + 1):
                self._by_line.setdefault(line, statement)
            self._by_line[first].parts.extend(parts)
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                self._functions.add((node.name, first))
                if isinstance(parent, ast.ClassDef) and not _is_static(node):
                    self.methods.add(first)
                self._add(node, node, ())
            else:
                self._add(node, scope, around)

    def at(self, line: int) -> Statement:
        return self._by_line.get(line) or self._by_line.setdefault(line, Statement(line, line))

    def is_function(self, code: CodeType) -> bool:
        """Whether the program wrote this as a `def` or a `lambda`."""
        return code.co_name == "<lambda>" or (code.co_name, code.co_firstlineno) in self._functions


def _extent(node: ast.stmt | ast.ExceptHandler) -> tuple[int, int, list[ast.AST]]:
    """A statement's first line, its last line and its parts, all without its blocks."""
    first = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    if not any(hasattr(node, block) for block in _BLOCKS):
        return first, node.end_lineno or first, [node]
    parts = [part for name, value in ast.iter_fields(node) if name not in _BLOCKS for part in _nodes(value)]
    ends = (getattr(inner, "end_lineno", 0) for part in parts for inner in ast.walk(part))
    return first, max([node.lineno, *ends]), parts


def _nodes(value: object) -> list[ast.AST]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, ast.AST)]


def _is_static(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return any(isinstance(d, ast.Name) and d.id == "staticmethod" for d in node.decorator_list)
