"""run.py against a stand-in for pip, so that no index is contacted. tests/installs installs for real."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gotchalab.workshop.wheels import SYSTEMS

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("run", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.VENV, module.WHEELS = tmp_path / ".venv", tmp_path / "wheels"
    module.calls, module.status = [], lambda command: 0

    def call(command, **_):
        if "venv" in command:
            module.calls.append("venv")
            shutil.rmtree(module.VENV, ignore_errors=True)
            Path(module.python()).parent.mkdir(parents=True)
            Path(module.python()).touch()
            return 0
        module.calls.append(" ".join(command[7:]))
        return module.status(module.calls[-1])

    monkeypatch.setattr(subprocess, "call", call)
    monkeypatch.setattr(sys, "platform", "linux")
    return module


def test_test_tools_come_only_for_test_and_nothing_is_installed_twice(run):
    for extra in ("", "", "test", "test", ""):
        run.set_up(extra)
    assert run.calls == ["venv", "torch==2.13.0+cpu", "--editable .", "--editable .[test]"]


def test_linux_falls_back_to_pytorchs_cpu_index(run):
    run.status = lambda command: int(command == "torch==2.13.0+cpu")
    run.set_up("")
    assert run.calls[2] == f"torch==2.13.0+cpu --index-url {run.PYTORCH_CPU_INDEX}"


def test_a_system_with_no_torch_wheel_still_gets_the_kit(run, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    run.status = lambda command: int("torch" in command)
    run.set_up("")
    assert run.calls == ["venv", "--only-binary=:all: torch==2.13.0", "--editable ."]
    assert "recordings" in capsys.readouterr().out


@pytest.mark.parametrize(("status", "rebuilt"), [(-9, True), (1, False)], ids=["killed", "failed"])
def test_an_unfinished_install_is_finished_by_the_next_run(run, status, rebuilt):
    run.status = lambda command: status * ("editable" in command)
    with pytest.raises(SystemExit, match="same command again"):
        run.set_up("")
    run.calls, run.status = [], lambda command: 0
    run.set_up("")
    assert run.calls == ["venv"] * rebuilt + ["torch==2.13.0+cpu", "--editable ."]


@pytest.mark.parametrize(("pins", "torch"), [("a==1 torch==2.13.0+cpu", ["torch==2.13.0"]), ("a==1", [])])
def test_gathered_wheels_are_used_with_no_index(run, pins, torch):
    run.WHEELS.mkdir()
    (run.WHEELS / "{}-{}.{}.txt".format(run.system(), *sys.version_info)).write_text(pins)
    run.set_up("")
    assert run.calls[1:] == [f"--no-index --find-links wheels {what}" for what in (*torch, "--editable .")]


def test_wheels_for_another_laptop_are_named_and_passed_over(run, capsys):
    run.WHEELS.mkdir()
    (run.WHEELS / "windows-3.99.txt").touch()
    run.set_up("")
    assert run.calls == ["venv", "torch==2.13.0+cpu", "--editable ."]
    assert "wheels/ is for windows-3.99, but this is linux" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("platform", "build", "chip", "name"),
    [
        ("linux", "linux-aarch64", "aarch64", "linux-arm"),
        ("darwin", "macosx-10.13-universal2", "arm64", "mac"),
        ("darwin", "macosx-10.13-universal2", "x86_64", "mac-intel"),
        ("win32", "win-amd64", "ARM64", "windows"),
        ("win32", "win-arm64", "ARM64", "windows-arm"),
    ],
)
def test_a_laptop_finds_its_own_name(run, monkeypatch, platform, build, chip, name):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(run.sysconfig, "get_platform", lambda: build)
    monkeypatch.setattr(run.platform, "machine", lambda: chip)
    assert run.system() == name in SYSTEMS
