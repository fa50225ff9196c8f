"""The doctor's checks of memory and folders."""

import sys
import sysconfig
import tempfile
from pathlib import Path

from gotchalab import headroom
from gotchalab.subject import Finding
from gotchalab.words import format_bytes
from gotchalab.workshop.doctor.software import kit_command

_LEAST, _ENOUGH = 2**29, 2 * 2**30
_LONGEST_IN_TORCH = 167  # characters of a path in torch 2.13's wheel for Windows
_WINDOWS_LIMIT = 259


def folder(copies: Path) -> Finding:
    nearest = next(path for path in (copies.resolve(), *copies.resolve().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        fix = f"Name a folder of your own for the lessons: {kit_command()} lab FOLDER"
        return Finding("FAIL", f"Cannot write to {nearest} ({error.strerror}).", fix)
    return Finding("ok", f"Your copies and progress go in {copies.resolve()}")


def memory() -> Finding:
    free = headroom.free_bytes()
    fix = f"Close other programs until {format_bytes(_ENOUGH)} is free, or use your instructor's server."
    if free < _LEAST:
        return Finding("FAIL", f"{format_bytes(free)} free is too little for JupyterLab and a lesson.", fix)
    if free < _ENOUGH:
        return Finding(
            "note", f"{format_bytes(free)} free. A lesson that measures real memory may run out.", fix
        )
    return Finding("ok", f"{format_bytes(free)} free")


def path_length() -> Finding:
    longest = len(sysconfig.get_path("purelib")) + 1 + _LONGEST_IN_TORCH
    if longest <= _WINDOWS_LIMIT or _long_paths_are_on():
        return Finding("ok", f"torch's longest path takes {longest} characters here, which Windows allows")
    return Finding(
        "FAIL",
        f"torch's longest path takes {longest} characters here, and Windows allows {_WINDOWS_LIMIT}.",
        rf"Move the kit to a folder such as C:\gotchalab, at least {longest - _WINDOWS_LIMIT} characters shorter, "
        "and install it again.",
    )


def _long_paths_are_on() -> bool:
    if sys.platform != "win32":
        return False
    import winreg

    with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SYSTEM\CurrentControlSet\Control\FileSystem") as key:
        try:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except FileNotFoundError:
            return False
