"""Faults are real where Linux can have them. Macs, Windows and NVIDIA's driver are stand-ins."""

import json
import os
import platform
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest

from gotchalab import cli, headroom
from gotchalab.commits.doctor import git
from gotchalab.workshop import doctor
from gotchalab.workshop.doctor import machine, pytorch, software

posix = pytest.mark.skipif(os.name != "posix", reason="its stand-in is a shell script")


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


def test_this_environment_is_ready(tmp_path):
    told = subprocess.run([sys.executable, "-m", "gotchalab", "doctor", tmp_path / "é"], capture_output=True)
    assert (told.returncode, told.stderr) == (0, b""), told.stdout.decode()
    assert "ok    Kernel      Starts, answers" in told.stdout.decode("ascii")
    assert not list(tmp_path.iterdir())


def test_a_failure_sets_the_status_and_a_crashed_check_stops_no_other(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for module, name in ((software, "packages"), (software, "kernel"), (pytorch, "devices")):
        monkeypatch.setattr(module, name, lambda: __import__("absent"))
    with pytest.raises(SystemExit) as stop:
        cli.main(["doctor", str(tmp_path / "file/mine")])
    printed = capsys.readouterr().out
    assert (stop.value.code, printed.count("FAIL")) == (1, 4)
    assert printed.count("Fix:") >= 4
    assert f"Cannot write to ~{os.sep}file" in printed
    assert "ok    Widgets" in printed


def test_notes_alone_are_ready(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(doctor, "_checks", lambda _: {"git": git})
    monkeypatch.setenv("PATH", str(tmp_path))
    assert doctor.examine(tmp_path) == 0
    assert "note  git         Not found" in capsys.readouterr().out


@pytest.mark.parametrize("fault", ["another environment", "cannot start", "dies as it starts"])
def test_a_kernel_from_elsewhere_is_found_out(tmp_path, monkeypatch, fault):
    other = tmp_path / "other"
    if fault != "cannot start":
        venv.create(other, symlinks=os.name == "posix")
    borrowed = {"PYTHONPATH": sysconfig.get_path("purelib")} if fault == "another environment" else {}
    python = other / ("bin/python" if os.name == "posix" else "Scripts/python.exe")
    spec = {"argv": [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"], "env": borrowed}
    folder = tmp_path / "kernels/python3"
    folder.mkdir(parents=True)
    (folder / "kernel.json").write_text(json.dumps(spec | {"display_name": "Other", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    found = software.kernel()
    assert (found.state, fault in found.words, str(folder) in found.fix) == ("FAIL", True, True)


def test_an_extension_that_is_switched_off_or_missing(tmp_path, monkeypatch):
    (tmp_path / "labconfig").mkdir()
    (tmp_path / "labconfig/page_config.json").write_text('{"disabledExtensions": {"anywidget:plugin": true}}')
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    assert software.widgets()[:2] == ("FAIL", "JupyterLab's extension anywidget:plugin is switched off.")
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda _: [])
    assert "jupyterlab-manager is missing" in software.widgets().words


def test_packages_that_are_missing_too_old_or_broken(tmp_path, monkeypatch):
    for name in ("zmq", "torch"):
        (tmp_path / f"{name}.py").write_text("raise ImportError('libgone.so is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    for found in (software.packages(), pytorch.devices()):
        assert (found.state, "libgone.so" in found.words) == ("FAIL", True)
    needs = {
        "gotchalab": ["absent>=1", "pytest", "other; extra == 'test'"],
        "pytest": ["numpy>=99", "pytest"],
    }
    monkeypatch.setattr(metadata, "requires", needs.get)
    assert (
        software.packages().words == f"absent is missing and numpy {metadata.version('numpy')} is not >=99."
    )


@posix
@pytest.mark.parametrize(
    ("script", "state"),
    [("echo git version 2.25.1", "note"), ("echo git version 2.47.0.windows.1", "ok"), ("exit 1", "note")],
)
def test_git(program, script, state):
    program("git", script)
    assert git().state == state


@pytest.mark.parametrize(("gibibytes", "state"), [(0.4, "FAIL"), (1.5, "note"), (2, "ok")])
def test_memory(monkeypatch, gibibytes, state):
    monkeypatch.setattr(headroom, "free_bytes", lambda: gibibytes * 2**30)
    assert machine.memory().state == state


@pytest.mark.parametrize(
    ("length", "long_paths", "state"), [(91, False, "ok"), (92, False, "FAIL"), (92, True, "ok")]
)
def test_path_length(monkeypatch, length, long_paths, state):
    monkeypatch.setattr(sysconfig, "get_path", lambda _: "x" * length)
    monkeypatch.setattr(machine, "_long_paths_are_on", lambda: long_paths)
    assert machine.path_length().state == state


@posix
@pytest.mark.parametrize(
    ("gpu", "capability", "words"),
    [
        ("Tesla T4, 580.65.06", "7.5", "Nothing here"),
        ("Tesla V100, 580.65.06", "7.0", "needs sm_75, and the Tesla V100 is sm_70"),
        ("NVIDIA B200, 570.1", "10.0", "needs driver 580, and this is 570."),
        ("Tesla K80, 470.82", "Field is not valid", "needs driver 580, and this is 470."),
        ("No devices were found", "No devices were found", "Nothing here"),
    ],
)
def test_what_would_block_torch_2_15_on_a_gpu(program, monkeypatch, gpu, capability, words):
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    program("nvidia-smi", f'case "$1" in *compute_cap) echo "{capability}";; *) echo "{gpu}";; esac')
    assert words in pytorch.recent_releases().words


@pytest.mark.parametrize(
    ("chip", "macos", "words"),
    [("arm64", "14.7", "needs macOS 15"), ("arm64", "26.0", "Nothing here"), ("x86_64", "15.1", "no wheel")],
)
def test_what_would_block_torch_2_15_on_a_mac(monkeypatch, chip, macos, words):
    monkeypatch.setenv("PATH", "")
    for name, value in {"system": "Darwin", "machine": chip, "mac_ver": (macos,)}.items():
        monkeypatch.setattr(platform, name, lambda value=value: value)
    assert words in pytorch.recent_releases().words


@pytest.mark.parametrize(
    ("reason", "fix"),
    [("There is no wheel for Python 3.99.", ""), ("pip could not download it.", "Try again.")],
)
def test_a_missing_torch_is_explained_as_set_up_found_it(tmp_path, monkeypatch, reason, fix):
    (tmp_path / "no-torch").write_text(f"{reason}\n{fix}".strip())
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(pytorch.importlib.util, "find_spec", lambda _: None)
    found = pytorch.devices()
    assert (found.state, found.words.endswith(reason), found.fix) == ("note", True, fix)
