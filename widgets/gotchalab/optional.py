"""Packages that only some calls need. The tools themselves import with the standard library alone."""

import importlib.util


def require(package: str, purpose: str) -> None:
    """Raise a ValueError that names `package` unless it is installed. `purpose` starts the sentence."""
    if not importlib.util.find_spec(package):
        raise ValueError(f"{purpose} needs {package}, which is not installed: run `pip install {package}`.")
