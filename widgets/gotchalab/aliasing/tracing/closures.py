"""Closures that keep a loop's variable, and so see it move on."""

import ast
import dis
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, GeneratorType
from typing import Any, NamedTuple

from gotchalab.aliasing.memory.heap import ObjectState, Snapshot
from gotchalab.aliasing.tracing.calls import Call
from gotchalab.aliasing.tracing.handles import is_read_from
from gotchalab.aliasing.tracing.records import FILENAME
from gotchalab.aliasing.tracing.routes import Route, Routes
from gotchalab.aliasing.tracing.statements import Statement


class LateBinding(NamedTuple):
    name: str
    value: Any
    closure: ObjectState
    routes: list[Route]  # to it and the others; none while they have no name yet


def in_loop(
    call: Call, rebound: list[str], before: Snapshot, after: Snapshot, routes: Routes
) -> Iterator[LateBinding]:
    """For each variable that a loop has just set again, the closures over it that the loop made and still keeps."""
    if not rebound or not call.statement.loops or not _has_closures(loop := call.statement.loops[0]):
        return
    end = loop.end_lineno or loop.lineno
    made = [
        (state, code)
        for key, state in after.states.items()
        if key in before.states
        and (code := _code(state.subject))
        and loop.lineno <= code.co_firstlineno <= end
    ]
    for name in rebound:
        kept = [
            route
            for state, code in made
            if (name in _globals_read(code) if call.is_script else name in code.co_freevars)
            # A function that an earlier call made has a variable of its own, which has not changed.
            and (call.is_script or state.kind != "function" or before.states[id(state.subject)] is not state)
            for route in routes.to(state)
            if route.hops or route.call is not call or is_read_from(end + 1, route.name, call.statement.scope)
        ]
        if kept := [route for route in kept if not route.handle]:
            yield LateBinding(name, call.names[name], kept[0].target, kept)


def in_comprehension(statement: Statement, new: list[ObjectState], routes: Routes) -> Iterator[LateBinding]:
    """For each variable of a comprehension, the new closures that all share it."""
    sharers: dict[tuple[str, int], list[ObjectState]] = defaultdict(list)
    for state in new:
        if (
            state.kind == "function"
            and statement.first <= (code := state.subject.__code__).co_firstlineno <= statement.last
        ):
            for name, cell in zip(code.co_freevars, state.subject.__closure__ or (), strict=True):
                sharers[name, id(cell)].append(state)
    for (name, _), states in sharers.items():
        targets = (node.target for node in statement.nodes if isinstance(node, ast.comprehension))
        is_target = any(getattr(node, "id", "") == name for target in targets for node in ast.walk(target))
        if is_target and len(states) > 1:
            _, _, _, names, attributes = states[0].contents
            kept = [route for state in states for route in routes.to(state)[:1]]
            yield LateBinding(name, dict(zip(names, attributes, strict=True)).get(name), states[0], kept)


def _code(subject: Any) -> CodeType | None:
    """Of one of the program's functions, or of a generator expression that has not finished."""
    if type(subject) is FunctionType:
        code = subject.__code__
    elif type(subject) is GeneratorType and subject.gi_frame:
        code = subject.gi_code
    else:
        return None
    return code if code.co_filename == FILENAME else None


@cache
def _has_closures(loop: ast.stmt) -> bool:
    kinds = (ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef, ast.GeneratorExp)
    return any(isinstance(node, kinds) for node in ast.walk(loop))


@cache
def _globals_read(code: CodeType) -> set[str]:
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*(_globals_read(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
