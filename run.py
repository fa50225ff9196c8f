"""Set up .venv on first use, then run a command.

python run.py [COMMAND ...]   runs `gotchalab COMMAND` (default: lab)
python run.py test [...]      runs the test suite; further arguments go to pytest
python run.py lint            runs ruff and mypy
python run.py benchmark       compares speed and size with named baselines
python run.py wheels ...      makes a copy of the kit that installs with no network
"""

from __future__ import annotations

import hashlib
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WHEELS = ROOT / "wheels"
OFFLINE = ["--no-index", "--find-links", WHEELS.name]
PYTORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
TOOLS = {
    "test": [["pytest"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
    "benchmark": [["tests.benchmarks"]],
    "wheels": [["gotchalab.workshop.wheels"]],
}


def python() -> str:
    return str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def pip_install(*arguments: str) -> bool:
    """The marker outlives only an install that was cut off, which may have left half a package."""
    marker = VENV / "unfinished"
    marker.touch()
    command = [
        python(),
        "-m",
        "pip",
        "install",
        "--prefer-binary",
        "--constraint",
        "constraints.txt",
        *arguments,
    ]
    status = subprocess.call(command, cwd=ROOT)
    if status not in (0, 1):
        sys.exit("The install was interrupted. Run the same command again to finish it.")
    marker.unlink()
    return status == 0


def system() -> str:
    """As `wheels --system` names it. A Mac's Python can be built for both chips, so there the chip decides."""
    chip = platform.machine() if sys.platform == "darwin" else sysconfig.get_platform()
    is_arm = "arm" in chip or "aarch" in chip
    if sys.platform == "darwin":
        return "mac" if is_arm else "mac-intel"
    return ("windows" if sys.platform == "win32" else "linux") + ("-arm" if is_arm else "")


def gathered_pins() -> list[str]:
    """What wheels/ holds for this system and Python, if anything."""
    wanted = f"{system()}-{sys.version_info[0]}.{sys.version_info[1]}"
    sets = sorted(path.stem for path in WHEELS.glob("*.txt"))
    if wanted in sets:
        print(f"==> Using the wheels for {wanted}. To use the network instead, delete wheels/.", flush=True)
        return (WHEELS / f"{wanted}.txt").read_text().split()
    if sets:
        print(f"==> wheels/ is for {', '.join(sets)}, but this is {wanted}. Trying the network.", flush=True)
    return []


def install_torch(gathered: list[str]) -> bool:
    pin = next(line for line in (ROOT / "constraints.txt").read_text().split() if line.startswith("torch=="))
    if gathered:
        return any(other.startswith(pin) for other in gathered) and pip_install(*OFFLINE, pin)
    if sys.platform != "linux":
        return pip_install("--only-binary=:all:", pin)
    # Linux's ordinary build brings 3 GB of CUDA.
    if pip_install(pin + "+cpu"):
        return True
    print("pip's usual sources have no CPU build, which is normal. Trying PyTorch's own index.", flush=True)
    return pip_install(pin + "+cpu", "--index-url", PYTORCH_CPU_INDEX)


def set_up(extra: str) -> None:
    """Each finished part leaves a stamp, which a change of dependencies or of folder outdates."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    suffix = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest()[:12]
    if (VENV / "unfinished").exists() or not (VENV / "made").exists() or not Path(python()).exists():
        print("==> Making .venv", flush=True)
        if subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]):
            sys.exit("Could not make .venv. On Debian or Ubuntu, install python3-venv first.")
        (VENV / "made").touch()
    kit = VENV / f"kit-{suffix}"
    gathered = [] if kit.exists() else gathered_pins()
    if not kit.exists():
        print("==> Step 1 of 2: installing PyTorch", flush=True)
        if not install_torch(gathered):
            print("==> No PyTorch here: lessons will use their recordings. To try again, delete .venv.")
    stamp = VENV / f"{extra}-{suffix}" if extra else kit
    if not stamp.exists():
        print(f"==> Step 2 of 2: installing the kit{f' and its {extra} tools' if extra else ''}", flush=True)
        source = OFFLINE if gathered and not extra else []
        if not pip_install(*source, "--editable", f".[{extra}]" if extra else "."):
            sys.exit("The install failed: see pip's message above, then run the same command again.")
        kit.touch()
        stamp.touch()


def run(command: list[str], folder: Path | None) -> int:
    child = subprocess.Popen([python(), "-m", *command], cwd=folder)
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:  # the child gets Ctrl-C too, and decides when to stop
            continue


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - an older Python must get this far
        sys.exit("gotchalab needs Python 3.11 or newer.")
    tool = arguments[0] if arguments and arguments[0] in TOOLS else ""
    try:
        set_up(tool)
    except KeyboardInterrupt:
        sys.exit("\nThe install was interrupted. Run the same command again to finish it.")
    if tool:
        folder = None if tool == "wheels" else ROOT  # its argument is a path of the user's
        return max(abs(run(command + arguments[1:], folder)) for command in TOOLS[tool])
    return run(["gotchalab", *arguments], None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
