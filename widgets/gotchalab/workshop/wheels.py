"""`python run.py wheels`: a copy of the kit with every wheel that it needs on some other system.

pip judges a dependency's markers by the machine that it runs on, whatever --platform says. So uv chooses the
packages, and pip only fetches them.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

from gotchalab import shipped
from gotchalab.words import sized

_KIT = ("run.py", "pyproject.toml", "constraints.txt", "environment.yml", "README.md", "LICENSE")
_KIT_FOLDERS = ("widgets", "notebooks", "data", "docs")
_PYTORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_EDITABLES = "editables"  # hatchling asks for it only once the install is under way


class System(NamedTuple):
    triple: str
    tags: list[str]
    macos: str = ""
    has_torch: bool = True


def _manylinux(chip: str) -> list[str]:
    return [f"manylinux_2_{minor}_{chip}" for minor in range(28, 4, -1)] + [f"manylinux2014_{chip}"]


# run.py finds these names for the machine that it is on.
SYSTEMS = {
    "linux": System("x86_64-manylinux_2_28", _manylinux("x86_64")),
    "linux-arm": System("aarch64-manylinux_2_28", _manylinux("aarch64")),
    "mac": System("aarch64-apple-darwin", ["macosx_14_0_arm64"], "14.0"),
    "mac-intel": System("x86_64-apple-darwin", ["macosx_13_0_x86_64"], "13.0", has_torch=False),
    "windows": System("x86_64-pc-windows-msvc", ["win_amd64"]),
    "windows-arm": System("aarch64-pc-windows-msvc", ["win_arm64"], has_torch=False),
}


def gather(folder: Path, name: str, python: str, with_torch: bool) -> None:
    kit, wheels, system = shipped.CHECKOUT, folder / "wheels", SYSTEMS[name]
    assert kit
    _claim(folder, kit)
    download = ["pip", "download", "--no-deps", "--only-binary=:all:", "--dest", str(wheels)]
    download += ["--python-version", python, *(f"--platform={tag}" for tag in system.tags)]
    needs = [
        *tomllib.loads((kit / "pyproject.toml").read_text("utf-8"))["build-system"]["requires"],
        _EDITABLES,
    ]
    if with_torch and system.has_torch:
        needs.append(_fetch_torch(download, kit, name))
    resolve = ["uv", "pip", "compile", "pyproject.toml", "-", "--constraint", "constraints.txt", "--quiet"]
    resolve += ["--python", sys.executable, "--python-version", python, "--python-platform", system.triple]
    resolve += ["--only-binary", ":all:", "--find-links", str(wheels), "--no-header", "--no-annotate"]
    chosen = subprocess.run(
        [sys.executable, "-m", *resolve],
        input="\n".join(needs),
        stdout=subprocess.PIPE,
        text=True,
        cwd=kit,
        env=os.environ | ({"MACOSX_DEPLOYMENT_TARGET": system.macos} if system.macos else {}),
    )
    if chosen.returncode:
        raise ValueError(f"No set of wheels was found for {name} and Python {python}: see the message above.")
    pins = chosen.stdout.split()
    if not _succeeds([*download, "--find-links", str(wheels), *pins]):
        raise ValueError("A download failed: see the message above. Run the same command to carry on.")
    _copy(kit, folder)
    # Written last, because run.py takes it to mean that the set is whole.
    (wheels / f"{name}-{python}.txt").write_text(chosen.stdout, "utf-8")
    size = sized(sum(path.stat().st_size for path in folder.rglob("*")))
    print(
        f"\n{folder} has the kit, and {len(pins)} wheels for {name} and Python {python}. It takes {size} in all."
    )
    if not any(pin.startswith("torch==") for pin in pins):
        print("torch is not among them, so there the lessons will show its recordings.")
    print("Copy the folder to a laptop, and run `python run.py` there, not in this folder.")


def _claim(folder: Path, kit: Path) -> None:
    if any(folder.is_relative_to(kit / name) for name in _KIT_FOLDERS) or kit.is_relative_to(folder):
        raise ValueError(f"{folder} holds the kit's own files: name a new folder.")
    mark = folder / "wheels" / "made-for"
    if folder.exists() and not mark.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} already holds something else: name a new folder.")
    recipe = (kit / "constraints.txt").read_bytes() + (kit / "pyproject.toml").read_bytes()
    if mark.exists() and mark.read_bytes() != recipe:
        raise ValueError(f"{folder} was made for other versions of the packages: name a new folder.")
    mark.parent.mkdir(parents=True, exist_ok=True)
    mark.write_bytes(recipe)


def _fetch_torch(download: list[str], kit: Path, name: str) -> str:
    """First and by itself, because Linux's CPU build is on an index of its own."""
    pin = next(line for line in (kit / "constraints.txt").read_text().split() if line.startswith("torch=="))
    is_linux = name.startswith("linux")
    pin += "+cpu" if is_linux else ""
    if _succeeds([*download, pin]) or (
        is_linux and _succeeds([*download, pin, "--index-url", _PYTORCH_CPU_INDEX])
    ):
        return pin
    raise ValueError(
        f"{pin} could not be fetched: see the message above. Check the version after --python. "
        "If torch has no wheel for it, add --no-torch, and the lessons will show recordings."
    )


def _succeeds(command: list[str]) -> bool:
    return subprocess.call([sys.executable, "-m", *command]) == 0


def _copy(kit: Path, folder: Path) -> None:
    for name in _KIT:
        shutil.copyfile(kit / name, folder / name)
    for name in _KIT_FOLDERS:
        skip = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(
            kit / name, folder / name, ignore=skip, copy_function=shutil.copyfile, dirs_exist_ok=True
        )


def _python(text: str) -> str:
    found = re.fullmatch(r"(?:python ?)?3\.(\d+)(\.\d+)?", text.strip().lower())
    if not found or int(found[1]) < 11:
        raise argparse.ArgumentTypeError("give a version from 3.11 up, such as 3.12")
    return f"3.{found[1]}"


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="python run.py wheels", description="Make a folder that installs offline."
    )
    parser.add_argument(
        "folder", type=Path, help="a new folder, or one that this command made for another system"
    )
    parser.add_argument(
        "--system", required=True, type=lambda text: text.lower().replace("macos", "mac"), choices=SYSTEMS
    )
    parser.add_argument("--python", required=True, type=_python, metavar="VERSION", help="such as 3.12")
    parser.add_argument("--no-torch", action="store_true", help="smaller; lessons show recordings instead")
    options = parser.parse_args(arguments)
    try:
        gather(options.folder.expanduser().resolve(), options.system, options.python, not options.no_torch)
    except (ValueError, OSError) as error:
        sys.exit(f"gotchalab: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
