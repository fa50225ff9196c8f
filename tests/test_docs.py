"""The manual's examples run, and its links lead somewhere."""

import linecache
import re
from pathlib import Path

import pytest

from gotchalab.practice.source import defined
from pictures import assert_tidy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def run_examples(page):
    names = {}
    source, name = "\n".join(examples(page)), f"<{page.name}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)  # for `source_of`
    exec(compile(source, name, "exec"), names)
    return names


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run_and_their_assertions_hold(page):
    if "import torch" in "".join(examples(page)):
        pytest.importorskip("torch")
    assert run_examples(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_authors_example_is_a_working_lesson():
    lesson = run_examples(ROOT / "docs" / "writing-a-lesson.md")
    assert_tidy(lesson["rounding"]())
    assert "It rounds to 0." in repr(lesson["half"].reveal())
    assert lesson["half"]._right.value == 2
    exercise = lesson["half_up"]
    assert "Not tried yet" in repr(exercise.check(defined(exercise.stub)))
    assert "Solved" in repr(exercise.check(defined(exercise.solution)))
    assert "cuts towards zero" in repr(exercise.check(defined(exercise.mistakes[0].source)))
