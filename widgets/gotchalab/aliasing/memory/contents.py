"""What one object holds, read through its base types so that none of the user's code runs."""

import builtins
import inspect
import sys
import types
from collections import OrderedDict, deque
from itertools import islice
from typing import Any, Literal, NamedTuple

from gotchalab.aliasing.memory import arrays, values

Kind = Literal[
    "value", "sequence", "set", "mapping", "instance", "class", "function", "array", "module", "library"
]
Attributes = dict[str, Any]

_FROZENDICT = [vars(builtins)["frozendict"]] if sys.version_info >= (3, 15) else []
FROZEN = (tuple, frozenset, *_FROZENDICT)
_CONTAINERS: tuple[tuple[Any, Kind], ...] = (
    (list, "sequence"),
    (tuple, "sequence"),
    (deque, "sequence"),
    (OrderedDict, "mapping"),
    (dict, "mapping"),
    *((cls, "mapping") for cls in _FROZENDICT),
    (set, "set"),
    (frozenset, "set"),
)
_RECORD_MODULES = ("argparse", "collections", "types")  # their classes hold the user's data and hide none


class Default(str):
    """The name of a parameter whose default value a function holds."""


class Inherited(str):
    """The name of an attribute that an instance gets from its class."""


class Contents(NamedTuple):
    keys: tuple[Any, ...]
    items: tuple[Any, ...]
    length: int  # more than len(items) where there were too many to take
    names: tuple[str, ...]
    attributes: tuple[Any, ...]


class _Type(NamedTuple):
    cls: type  # held, so that its id stays its own
    kind: Kind
    container: Any
    own: bool
    slots: dict[str, Any]


class Reader:
    """`own_package` counts as the user's code even where it is installed like a library."""

    def __init__(self, own_package: str = "__main__") -> None:
        self._own_package = own_package
        self._types: dict[int, _Type] = {}

    def kind(self, subject: Any) -> Kind:
        kind = self._type(type(subject)).kind
        if kind in ("class", "function"):
            return kind if self._is_own(subject) else "value"
        return "value" if values.is_short_tuple(subject) else kind

    def contents(self, subject: Any, most: int) -> Contents:
        known = self._type(type(subject))
        base = known.container
        keys: tuple[Any, ...] = ()
        items: tuple[Any, ...] = ()
        if known.kind == "mapping":
            keys, items = tuple(islice(base.keys(subject), most)), tuple(islice(base.values(subject), most))
        elif base:
            items = tuple(islice(base.__iter__(subject), most))
        held = {} if known.cls is base else self._attributes(subject, known)
        return Contents(keys, items, base.__len__(subject) if base else 0, tuple(held), tuple(held.values()))

    def _is_own(self, definition: Any) -> bool:
        module = definition.__module__
        return type(module) is str and (
            module.partition(".")[0] == self._own_package or not values.is_library(module)
        )

    def _type(self, cls: type) -> _Type:
        if id(cls) not in self._types:
            container, kind = next((pair for pair in _CONTAINERS if issubclass(cls, pair[0])), (None, None))
            own = self._is_own(cls)
            slots = {
                name: member
                for base in cls.__mro__
                if "__slots__" in vars(base)
                for name, member in vars(base).items()
                if type(member) is types.MemberDescriptorType
            }
            kind = "value" if values.is_value_type(cls) else kind or _kind_of_other(cls, own)
            self._types[id(cls)] = _Type(cls, kind, container, own, slots)
        return self._types[id(cls)]

    def _attributes(self, subject: Any, known: _Type) -> Attributes:
        if known.kind == "function":
            return _function_state(subject)
        if known.kind == "class":
            return _class_data(subject) | self._methods_with_state(subject)
        if known.kind == "array":
            return _tensor_state(subject) if values.is_a(known.cls, "torch", "Tensor") else {}
        held = _instance_state(subject, known.slots)
        if known.kind == "module":
            return _module_state(held, known.own)
        if not known.own:
            return {
                name: value
                for name, value in held.items()
                if not name.startswith("_") or name == "__wrapped__"
            }
        for base in filter(self._is_own, known.cls.__mro__):
            for name, value in _class_data(base).items():
                if name not in held and self.kind(value) != "value":
                    held[Inherited(name)] = value
        return held

    def _methods_with_state(self, cls: type) -> Attributes:
        """Those with a default value that can change, as in `def __init__(self, items=[])`."""
        wrappers = (types.FunctionType, staticmethod, classmethod)
        methods = {
            name: inspect.unwrap(member) for name, member in vars(cls).items() if type(member) in wrappers
        }
        return {
            name: method
            for name, method in methods.items()
            if type(method) is types.FunctionType
            and any(self.kind(value) not in ("value", "library") for value in defaults(method).values())
        }


def _kind_of_other(cls: type, own: bool) -> Kind:
    if issubclass(cls, type):
        return "class"
    if cls is types.FunctionType:
        return "function"
    if arrays.is_array_type(cls):
        return "array"
    if values.is_a(cls, "torch.nn", "Module"):
        return "module"
    return (
        "instance"
        if own or cls.__module__ in _RECORD_MODULES or "__dataclass_fields__" in vars(cls)
        else "library"
    )


def _instance_state(subject: Any, slots: dict[str, Any]) -> Attributes:
    try:
        held = {
            name: value
            for name, value in object.__getattribute__(subject, "__dict__").copy().items()
            if type(name) is str
        }
    except (AttributeError, TypeError):
        held = {}
    for name, member in slots.items():
        try:
            held[name] = member.__get__(subject)
        except AttributeError:  # a slot that is not filled yet
            continue
    return held


def _class_data(cls: type) -> Attributes:
    """A class's attributes, less its methods and Python's own bookkeeping."""
    return {
        name: value
        for name, value in vars(cls).items()
        if not (name.startswith("_") and name.endswith("_"))
        and name not in ("_abc_impl", "_fields", "_field_defaults", "_is_protocol")
        and not hasattr(type(value), "__get__")
        and not (name.startswith("_") and type(cls).__module__ == "enum")
    }


def defaults(function: types.FunctionType) -> Attributes:
    code = function.__code__
    positional = zip(
        reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False
    )
    return dict(reversed(list(positional))) | (function.__kwdefaults__ or {})


def _function_state(function: types.FunctionType) -> Attributes:
    held: Attributes = {Default(name): value for name, value in defaults(function).items()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            held[name] = cell.cell_contents
        except ValueError:  # the enclosing function has not set it yet
            continue
    return {name: value for name, value in (held | vars(function)).items() if not name.startswith("__")}


def _tensor_state(tensor: Any) -> Attributes:
    return {"requires_grad": tensor.requires_grad, "grad": tensor.grad if tensor.is_leaf else None}


def _module_state(held: Attributes, own: bool) -> Attributes:
    """Parameters, buffers and submodules under the names they go by, without torch's tables of hooks."""
    tables = ("_parameters", "_buffers", "_modules")
    members = {name: member for table in tables for name, member in held.get(table, {}).items()}
    internal = (*tables, "_non_persistent_buffers_set")
    return members | {
        name: value
        for name, value in held.items()
        if not name.startswith("_") or (own and name not in internal and "_hook" not in name)
    }
