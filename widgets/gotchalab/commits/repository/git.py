"""Running git's plumbing, away from the user's settings."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class GitError(ValueError):
    pass


def git(folder: Path, *arguments: str, feed: bytes = b"", isolated: bool = False) -> bytes:
    """Run git and return its output. With `isolated`, it reads no settings but the repository's own."""
    # An inherited GIT_DIR would win over -C. The variables that locate settings stay, for safe.directory.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
    }
    if isolated:
        environment = {name: value for name, value in environment.items() if not name.startswith("GIT_")}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_GRAFT_FILE": "", "LC_ALL": "C"}
    settings = ("core.fsmonitor=false", f"core.attributesFile={os.devnull}", "protocol.allow=never")
    command = [
        "git",
        "-C",
        str(folder),
        "--no-replace-objects",
        *(f for s in settings for f in ("-c", s)),
        *arguments,
    ]
    try:
        done = subprocess.run(command, input=feed, capture_output=True, env=environment)
    except FileNotFoundError:
        raise ValueError(
            "git is not installed, or not on the PATH: install it to read a repository."
        ) from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or ["no reason given"]
        reason = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[0])
        raise GitError(f"git says: {reason.removeprefix('fatal: ').removeprefix('error: ').rstrip('.')}.")
    return done.stdout


@contextmanager
def scratch_repository(like: str) -> Iterator[Path]:
    """Make an empty repository for hashes as long as `like`. Run git there with `isolated`."""
    with tempfile.TemporaryDirectory() as name:
        algorithm = "sha1" if len(like) == 40 else "sha256"
        git(Path(name), "init", "--template=", f"--object-format={algorithm}", isolated=True)
        yield Path(name)
