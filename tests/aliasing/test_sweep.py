"""`pytest --aliasing`, on the small project in cases/."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent / "cases" / "project"
PLUGIN = "gotchalab.aliasing.plugin"
LINES = (PROJECT / "shop" / "__init__.py").read_text().splitlines()
EXPECTED = {
    (*line.split("  # ! ")[1].split(), number) for number, line in enumerate(LINES, 1) if "  # ! " in line
}


@pytest.fixture
def sweep(tmp_path):
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)

    def run(*options):
        command = [sys.executable, "-m", "pytest", "-q", "-p", PLUGIN, "check_shop.py", *options]
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    "options", [[], ["-p", "xdist", "-n", "2"], ["-p", "early"]], ids=["plain", "xdist", "imported early"]
)
def test_each_fault_is_listed_once_at_its_line(options, sweep, tmp_path):
    (tmp_path / "early.py").write_text("import shop")
    status, printed = sweep("--aliasing=shop", "--aliasing-json=found.json", *options)
    assert status == 0, printed
    found = json.loads((tmp_path / "found.json").read_text())
    assert sorted((one["function"], one["parameter"], one["line"]) for one in found) == sorted(EXPECTED)
    assert found[0] == {
        "function": "top",
        "parameter": "scores",
        "file": "shop/__init__.py",
        "line": 12,
        "test": "check_shop.py::test_functions",
    }
    assert "shop/__init__.py:12: top() changes scores" in printed
    assert "_collect" in printed.partition("only between the package's own functions")[2]
    assert "Could not check" not in printed


def test_only_a_new_finding_fails_a_strict_run(sweep, tmp_path):
    assert sweep("--aliasing=shop", "--aliasing-json=known.json", "--aliasing-strict")[0] == 1
    source = tmp_path / "shop" / "__init__.py"
    source.write_text("\n" + source.read_text())
    guard = "--aliasing=shop", "--aliasing-accept=known.json", "--aliasing-strict"
    assert sweep(*guard)[0] == 0
    source.write_text(source.read_text().replace("    items = list(items)\n", ""))
    status, printed = sweep(*guard)
    assert status == 1
    assert "copies() changes items" in printed
    assert f"1 new finding, and {len(EXPECTED)} accepted" in printed
    assert "7 passed" in printed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--aliasing=shoq", "--aliasing-strict"], "imported no Python module of this name"),
        (["--aliasing=src/shop"], "the name by which the package is imported"),
        (["--aliasing=shop", "--aliasing-accept=none.json"], "Cannot read accepted findings"),
        (["--aliasing-strict"], "add --aliasing=PACKAGE"),
    ],
    ids=["a wrong name", "a path", "no file", "no package"],
)
def test_a_sweep_that_checks_nothing_does_not_pass(options, words, sweep):
    status, printed = sweep(*options)
    assert status
    assert words in printed


def test_without_the_flag_nothing_else_is_loaded():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["entry-points"]["pytest11"] == {PLUGIN: PLUGIN}
    script = f"import sys, {PLUGIN}; print(*sorted(name for name in sys.modules if 'gotchalab' in name))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert loaded.split() == ["gotchalab", "gotchalab.aliasing", PLUGIN]
