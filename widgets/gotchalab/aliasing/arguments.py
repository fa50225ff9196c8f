"""The take-home tool: did this call change what it was given?"""

import inspect
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from gotchalab.aliasing.memory.contents import Reader
from gotchalab.aliasing.memory.edits import Edit, edits
from gotchalab.aliasing.memory.heap import Budget, Heap, Snapshot

_BUDGET = Budget(objects=200_000, items_each=2_000_000, items=5_000_000, array_bytes=2**30)
_MOST_CHANGES_EACH = 20
_NOTHING = "(nothing)"


@dataclass(frozen=True)
class Change:
    """One difference in an argument.

    Attributes:
        argument: The parameter's name.
        where: The path to what changed, starting with that name.
        before: What was there, as text that is cut short where long.
        after: What is there now.
    """

    argument: str
    where: str
    before: str
    after: str

    def __repr__(self) -> str:
        return f"<{self.where} changed from {self.before} to {self.after}>"


def changed_arguments(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> tuple[Change, ...]:
    """Call `fn(*args, **kwargs)` once, and return what differs in those arguments afterwards.

    Whatever could not be compared is named in a warning. An exception from `fn` passes through.

    Args:
        fn: The function to call.
        *args: Its arguments.
        **kwargs: Its keyword arguments.

    >>> changed_arguments(lambda config: config["tags"].sort(), {"tags": ["b", "a"]})
    (<config['tags'] changed from ['b', 'a'] to ['a', 'b']>,)
    >>> assert not changed_arguments(sorted, [2, 1])
    """
    if not callable(fn):
        raise ValueError(
            "Pass the function itself and then its arguments, as in changed_arguments(sorted, [2, 1])."
        )
    arguments = _named(fn, args, kwargs)
    heap = Heap(_BUDGET, Reader(str(getattr(fn, "__module__", "")).partition(".")[0]))
    before = heap.snapshot(arguments.values())
    result = fn(*args, **kwargs)
    after = heap.snapshot(state.subject for state in before.states.values())
    if inspect.isgenerator(result) or inspect.iscoroutine(result) or inspect.isasyncgen(result):
        advice = "wrap it, as in `lambda x: list(fn(x))` or `lambda x: asyncio.run(fn(x))`"
        warnings.warn(f"Not checked: the function's body, which has not run yet; {advice}.", stacklevel=2)
    if gap := next(_gaps(arguments, before), None):
        warnings.warn(f"Not checked: {gap}.", stacklevel=2)
    return tuple(
        change
        for name, argument in arguments.items()
        for change in islice(_changes(name, argument, before, after), _MOST_CHANGES_EACH)
    )


def _named(fn: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    try:
        parameters = list(inspect.signature(fn).parameters.values())
    except ValueError:  # some built-in functions have no signature
        parameters = []
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    rest = next((p.name for p in parameters if p.kind is p.VAR_POSITIONAL), "args")
    names += [f"{rest}[{i}]" for i in range(len(args) - len(names))]
    return dict(zip(names, args, strict=False)) | kwargs


def _gaps(arguments: dict[str, Any], snapshot: Snapshot) -> Iterator[str]:
    if not snapshot.complete:
        yield f"what lies beyond the first {_BUDGET.objects:,} objects or {_BUDGET.items:,} items"
    for name, argument in arguments.items():
        for state, path in snapshot.reach(argument):
            if not state.checked:
                why = (
                    "keeps its state to itself"
                    if state.kind == "library"
                    else "is too large or has no readable numbers"
                )
                yield f"part of {name}{path}, because this {state.type_name} {why}"


def _changes(name: str, argument: Any, before: Snapshot, after: Snapshot) -> Iterator[Change]:
    for state, path in before.reach(argument):
        for edit in edits(state.subject, before, after):
            sides = before.preview(state.subject, 100), after.preview(state.subject, 100)
            if edit.verb in ("added", "removed") and "…" not in "".join(sides):
                yield Change(name, name + path, *sides)
                break
            yield _change(name, name + path, edit)


def _change(name: str, path: str, edit: Edit) -> Change:
    after = edit.after or _NOTHING
    if edit.extent > 1:
        after += f" (and {edit.extent - 1:,} more of its numbers changed)"
    elif edit.before == edit.after and edit.verb == "changed":
        after += " (a different object)"
    return Change(name, path + edit.place, edit.before or _NOTHING, after)
