"""`help()` is the reference: every public name explains itself, and its examples run."""

import doctest
import importlib
import inspect
import re

import pytest

from gotchalab.hosting.catalogue import lessons
from release import surface

LESSONS = [lesson.module for lesson in lessons().values()]
TOOLS = [name.removesuffix(".lesson") for name in LESSONS]


def offered(modules):
    return {
        f"{module.__name__}.{name}": value
        for module in map(importlib.import_module, modules)
        for name in module.__all__
        if inspect.isclass(value := getattr(module, name)) or inspect.isfunction(inspect.unwrap(value))
    }


PUBLIC = offered([*surface.SHARED, *TOOLS, *LESSONS])


def assert_explains_itself(value, arguments):
    text = inspect.cleandoc(value.__doc__ or "")
    assert re.match(r"[A-Z][^(]", text), f"{value} does not start by saying what it does"
    described = re.findall(r"^ +\**(\w+):", text, re.MULTILINE)
    assert [name for name in arguments if name not in described] == [], value


def assert_members_explain_themselves(kind):
    for name in surface.members(kind):
        member = getattr(kind, name, None)
        if inspect.isfunction(member):
            assert_explains_itself(member, [one[0] for one in surface.parameters(member)])
        elif isinstance(member, property) or hasattr(member, "attrname"):
            assert_explains_itself(member, [])


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_says_what_it_does_and_names_its_arguments(name):
    value = PUBLIC[name]
    assert_explains_itself(value, [one[0] for one in surface.described(value)["parameters"]])
    if inspect.isclass(value):
        assert_members_explain_themselves(value)


@pytest.mark.parametrize("expression", surface.RESULTS)
def test_a_result_explains_its_fields(expression):
    if "torch" in expression:
        pytest.importorskip("torch")
    kind = type(surface.result_of(expression))
    assert_explains_itself(
        kind, [name for name in getattr(kind, "__dataclass_fields__", ()) if name[0] != "_"]
    )
    assert_members_explain_themselves(kind)


@pytest.mark.parametrize("name", PUBLIC)
def test_each_tool_has_an_example_and_every_example_runs(name, tmp_path, monkeypatch):
    value = PUBLIC[name]
    if name in offered(TOOLS) and not inspect.isclass(value):
        assert ">>>" in value.__doc__
    if "torch" in value.__doc__:
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(value, globs={value.__name__: value}):
        runner.run(example)
    assert runner.failures == 0
