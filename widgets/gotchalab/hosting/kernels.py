"""Which kernel Jupyter starts. The doctor must choose as the servers do."""

import os


def prefer_own_kernel() -> None:
    """A "python3" kernel installed for the whole account must not hide this environment's."""
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
