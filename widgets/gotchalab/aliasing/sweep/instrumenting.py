"""Compiles a module with hooks in the functions that might change an argument.

Hooks in the body leave the function itself, its signature, its locals and the depth of the stack as they were,
and cost next to nothing while they are off. A trace function or a wrapper would not. With W for its Watcher:

    def f(xs):
        W.on and W.enter(xs)
        try:
            if W.open[0]: W.at(0, xs)
            xs.append(1)
        finally:
            W.on and W.leave()
"""

import ast
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from gotchalab.aliasing.sweep.sites import BLOCKS, DEFINITIONS, Analysis, Function, Site, statements

_PLACEHOLDER = "\0watcher "
_SUSPENSIONS = (ast.Yield, ast.YieldFrom, ast.Await)


class Outline(NamedTuple):
    """What the source says of one function."""

    name: str
    parameters: list[str]
    steady: list[str]  # the parameters that it never rebinds
    sites: list[Site]
    is_method: bool
    is_procedure: bool  # whether it returns nothing, and so can only be there to change something


def compiled(source: bytes, path: str, watcher: Callable[[Outline], Any]) -> CodeType:
    """The module's code. `watcher` makes the object that a function's hooks call."""
    outlines: list[Outline] = []
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source, path)
        _visit(tree, "", outlines, in_class=False)
        code = compile(tree, path, "exec", dont_inherit=True)
    return _bound(code, {f"{_PLACEHOLDER}{i}": watcher(outline) for i, outline in enumerate(outlines)})


def _bound(code: CodeType, watchers: dict[str, Any]) -> CodeType:
    """As a constant, a watcher needs no name among the module's."""
    constants = (
        _bound(value, watchers)
        if type(value) is CodeType
        else watchers.get(value, value)
        if type(value) is str
        else value
        for value in code.co_consts
    )
    return code.replace(co_consts=tuple(constants))


def _visit(parent: ast.AST, prefix: str, outlines: list[Outline], in_class: bool) -> None:
    for node in list(statements(parent)):
        if isinstance(node, ast.ClassDef):
            _visit(node, f"{prefix}{node.name}.", outlines, in_class=True)
        elif isinstance(node, Function):
            analysis = Analysis(node, in_class, is_nested="<locals>" in prefix)
            _visit(node, f"{prefix}{node.name}.<locals>.", outlines, in_class=False)
            if outline := _Hooks(f"{_PLACEHOLDER}{len(outlines)}", analysis).add_to(node, prefix + node.name):
                outlines.append(outline)


class _Hooks:
    def __init__(self, placeholder: str, analysis: Analysis) -> None:
        self._placeholder, self._analysis = placeholder, analysis
        self._roles = {statement: role for statement in analysis.nodes if (role := analysis.role(statement))}
        self._steady = [name for name in analysis.parameters if name.lstrip("*") not in analysis.rebound]
        self._receiver = [name for name in [analysis.receiver] if name and name not in analysis.rebound]
        self._sites: list[Site] = []

    def add_to(self, function: Function, name: str) -> Outline | None:
        if not self._roles:
            return None
        has_docstring = ast.get_docstring(function, clean=False) is not None
        body = self._block(function.body[has_docstring:])
        first = function.body[has_docstring]
        place = _place(first)
        guarded = ast.Try(body, [], [], [self._hook(first, "leave")], **place)
        function.body[has_docstring:] = [
            self._hook(first, "enter", self._analysis.parameters + self._receiver),
            guarded,
        ]
        nodes = (node for nodes in self._analysis.nodes.values() for node in nodes)
        gives = any(isinstance(node, ast.Return) and node.value for node in self._analysis.nodes) or any(
            isinstance(node, ast.Yield) for node in nodes
        )
        return Outline(
            name,
            self._analysis.parameters,
            self._steady,
            self._sites,
            bool(self._analysis.receiver),
            not gives,
        )

    def _block(self, block: list[Any]) -> list[Any]:
        hooked = []
        for statement in block:
            nodes = self._analysis.nodes[statement]
            if role := self._roles.get(statement):
                hooked.append(self._site(statement, Site(statement.lineno, role)))
            hooked.append(statement)
            if isinstance(statement, DEFINITIONS):
                continue
            if any(isinstance(node, _SUSPENSIONS) for node in nodes):
                _Suspensions(self._call, self._analysis).rewrite(statement)
            for name in BLOCKS:
                if inner := getattr(statement, name, None):
                    setattr(statement, name, self._block(inner))
            # These wait between the statements of their block, and other tasks run meanwhile.
            if isinstance(statement, ast.AsyncFor | ast.AsyncWith):
                hooked.insert(-1, self._hook(statement, "pause"))
                statement.body.append(self._hook(statement, "pause"))
            elif role and isinstance(statement, ast.For | ast.While):  # the header runs again
                statement.body.append(self._site(statement, Site(statement.lineno, role)))
        return hooked

    def _site(self, statement: ast.stmt, site: Site) -> ast.stmt:
        place = _place(statement)
        number = ast.Constant(len(self._sites), **place)
        self._sites.append(site)
        is_open = ast.Subscript(self._attribute("open", place), number, ast.Load(), **place)
        call = ast.Call(
            self._attribute("at", place), [number, *_names(self._steady + self._receiver, place)], [], **place
        )
        return ast.If(is_open, [ast.Expr(call, **place)], [], **place)

    def _hook(self, statement: ast.stmt, method: str, parameters: list[str] | None = None) -> ast.stmt:
        return ast.Expr(self._call(statement, method, parameters), **_place(statement))

    def _call(self, node: ast.AST, method: str, parameters: list[str] | None = None) -> ast.expr:
        place = _place(node)
        call = ast.Call(self._attribute(method, place), _names(parameters or [], place), [], **place)
        return ast.BoolOp(ast.And(), [self._attribute("on", place), call], **place)

    def _attribute(self, name: str, place: dict[str, Any]) -> ast.expr:
        return ast.Attribute(ast.Constant(self._placeholder, **place), name, ast.Load(), **place)


class _Suspensions(ast.NodeTransformer):
    """Turns `yield x` into `((yield (x, pause())[0]), resume())[0]`, so that what others write is not blamed."""

    def __init__(self, call: Callable[[ast.AST, str], ast.expr], analysis: Analysis) -> None:
        self._call, self._analysis = call, analysis

    def rewrite(self, statement: ast.AST) -> None:
        blocks = {name: getattr(statement, name) for name in BLOCKS if hasattr(statement, name)}
        vars(statement).update({name: [] for name in blocks})
        self.generic_visit(statement)
        vars(statement).update(blocks)

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Lambda):
            return node
        if not isinstance(node, _SUSPENSIONS):
            return self.generic_visit(node)
        # What is awaited with an argument is this call's own work.
        is_own_work = (
            isinstance(node, ast.Await)
            and type(node.value) is ast.Call
            and self._analysis.is_derived(ast.walk(node))
        )
        self.generic_visit(node)
        if is_own_work:
            return node
        node.value = self._then(node.value or ast.Constant(None, **_place(node)), "pause")
        return self._then(node, "resume")

    def _then(self, value: ast.expr, method: str) -> ast.expr:
        place = _place(value)
        both = ast.Tuple([value, self._call(value, method)], ast.Load(), **place)
        return ast.Subscript(both, ast.Constant(0, **place), ast.Load(), **place)


def _names(parameters: list[str], place: dict[str, Any]) -> list[ast.expr]:
    return [ast.Name(name.lstrip("*"), ast.Load(), **place) for name in parameters]


def _place(node: Any) -> dict[str, Any]:
    """On the node's first line, so that tracebacks and coverage see no new line."""
    return {
        "lineno": node.lineno,
        "end_lineno": node.lineno,
        "col_offset": node.col_offset,
        "end_col_offset": node.col_offset,
    }
