"""The doctor's check of git."""

import re
import shutil
import subprocess

from gotchalab.subject import Finding

_OLDEST_GIT = (2, 32)


def git() -> Finding:
    """Check that git is installed, and new enough."""
    fix = "Install git {}.{} or newer, then open a new terminal.".format(*_OLDEST_GIT)
    told = (
        subprocess.run([path, "--version"], capture_output=True, text=True)
        if (path := shutil.which("git"))
        else None
    )
    # A Mac without the developer tools has a `git` that only offers to install them.
    version = re.search(r"version (\d+)\.(\d+)", told.stdout) if told else None
    if not version:
        return Finding("note", "Not found. Only lesson 04's part on repositories needs it.", fix)
    if tuple(map(int, version.groups())) < _OLDEST_GIT:
        return Finding(
            "note", f"{version[0].capitalize()} is too old for lesson 04's part on repositories.", fix
        )
    return Finding("ok", version[0].capitalize())
