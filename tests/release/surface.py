"""What the installed kit offers, as plain data.

To hold a new release, run this file in its checkout: `python tests/release/surface.py tests/release/HASH`.
"""

import dataclasses
import importlib
import inspect
import json
import re
import sys
import tempfile
from pathlib import Path

from gotchalab import cli, shipped
from gotchalab.hosting import copies
from gotchalab.hosting.site import export
from gotchalab.practice import Exercise, Prediction

SHARED = ["gotchalab.scene", "gotchalab.player", "gotchalab.practice", "gotchalab.course"]
# Results are public through the calls that return them, wherever their classes live.
RESULTS = [
    "aliasing.trace('a = []')",
    "aliasing.trace('def f(a):\\n    a.append(1)\\nb = []\\nf(b)').mutations[0]",
    "aliasing.changed_arguments(list.sort, [2, 1])[0]",
    "attention.audit(lambda tokens: __import__('torch').ones(tokens), max_tokens=64)",
    "attention.measure(lambda: __import__('torch').ones(1))",
    "mps.decode('MPS backend out of memory (max allowed: 18.13 GB)')",
    "mps.decode('MPS backend out of memory (max allowed: 18.13 GB)').candidates[0]",
    "commits.History('AB', []).score('A B')",
    "commits.History('AB', []).measures()",
    "commits.from_git(commits.lesson.example_repository())",
    "(history := commits.from_git(commits.lesson.example_repository())).replay(history.nodes)",
    "finetune.estimate(finetune.Shape(layers=2, width=8, kv_width=8, mlp_width=8, vocabulary=8), "
    "tokens=5e7, tokens_per_second=4699, price=2.6)",
    "signals.safety(['weak'], wait_for=1)",
]


def result_of(expression):
    importlib.import_module("gotchalab.commits.lesson")
    subjects = {
        name: importlib.import_module(f"gotchalab.{name}")
        for name in re.findall(r"\b(aliasing|attention|mps|commits|finetune|signals)\.", expression)
    }
    return eval(expression, subjects)


def parameters(function):
    """Each as its name, its kind, and its default if it has one."""
    return [
        [one.name, one.kind.name, *([] if one.default is one.empty else [repr(one.default)])]
        for one in inspect.signature(function).parameters.values()
        if not one.name.startswith("_") and one.name != "self"
    ]


def members(kind):
    """The public attributes that the kit gives a class: a method's parameters, or else None."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("gotchalab")]
    names = {name for base in own for name in vars(base)}
    names |= {field.name for field in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else set()
    return {
        name: parameters(value) if inspect.isfunction(value := getattr(kind, name, None)) else None
        for name in sorted(names)
        if not name.startswith("_")
    }


def described(value):
    if isinstance(value, Prediction):
        return {
            "key": value.key,
            "answer": str(value.answer()),
            "choices": [str(c.value) for c in value.choices],
        }
    if isinstance(value, Exercise):
        return {"key": value.key, "solution": value.solution}
    if inspect.isclass(value):
        takes = [] if issubclass(value, Exception) else parameters(value)
        return {"parameters": takes, "members": members(value), "name": value.__name__}
    return (
        {"parameters": parameters(value)} if inspect.isroutine(value) or hasattr(value, "__wrapped__") else {}
    )


def flags():
    (commands,) = (action for action in cli._parser()._actions if action.dest == "command")
    return {
        name: [text for action in parser._actions for text in action.option_strings or [action.dest]]
        for name, parser in commands.choices.items()
    }


def step_links(page):
    """To the last step of each tab of each animation on a static page."""

    def links(widget, behind=""):
        if widget["kind"] == "question":
            for inner in widget["reveal"]:
                yield from links(inner, f"&behind={widget['views']['again']['key']}")
            return
        slug = "-".join(re.findall("[a-z0-9]+", widget["title"].lower()))
        for tab, story in enumerate(widget["settings"][0][1], 1):
            yield [f"#play={slug}&tab={tab}&step={len(story['frames'])}{behind}", widget["title"]]

    outputs = re.findall(r'"gl-output"><script type="application/json">(.*?)</script>', page, re.DOTALL)
    return [link for output in outputs for widget in json.loads(output) for link in links(widget)]


def record(folder):
    books = [json.loads((shipped.NOTEBOOKS / name).read_bytes()) for name in shipped.notebooks()]
    lessons = [book["metadata"]["gotchalab"]["module"] for book in books if "gotchalab" in book["metadata"]]
    modules = map(
        importlib.import_module, [*SHARED, *(name.removesuffix(".lesson") for name in lessons), *lessons]
    )
    with tempfile.TemporaryDirectory() as site:
        export(Path(site))
        links = {page.name: step_links(page.read_text("utf-8")) for page in sorted(Path(site).iterdir())}
    surface = {
        "names": {
            f"{module.__name__}:{name}": described(getattr(module, name))
            for module in modules
            for name in module.__all__
        },
        "results": {expression: members(type(result_of(expression))) for expression in RESULTS},
        "flags": flags(),
        "links": links,
    }
    copies.update(folder / "copies")
    sections = (
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in section.items())
        + "\n}"
        for title, section in surface.items()
    )
    (folder / "surface.json").write_text("{" + ",\n".join(sections) + "}\n", "utf-8")
    for page in (shipped.CHECKOUT / "docs").glob("*.md"):
        if examples := re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            (folder / "examples").mkdir(exist_ok=True)
            (folder / "examples" / f"{page.stem}.txt").write_text("\n".join(examples), "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
