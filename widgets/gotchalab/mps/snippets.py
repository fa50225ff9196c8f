"""The lines that the advice gives people to paste."""

from typing import NamedTuple

from gotchalab.mps.allocator import HIGH, LOW, SAFE_HIGH, SAFE_LOW


class Snippet(NamedTuple):
    place: str
    how: str
    text: str


def _both(form: str) -> str:
    return "\n".join(form.format(*setting) for setting in ((HIGH, SAFE_HIGH), (LOW, SAFE_LOW)))


RATIOS = (
    Snippet("Shell", "In the terminal from which you then start Python.", _both("export {}={}")),
    Snippet(
        "Python",
        "At the very top of the script, before torch is imported.",
        "import os\n" + _both('os.environ["{}"] = "{}"'),
    ),
    Snippet("Notebook", "Restart the kernel, and run this before any other cell.", _both("%env {}={}")),
    Snippet(
        "App's launcher",
        "In the script that starts the app, such as `webui-user.sh`, above the line that runs Python.",
        _both("export {}={}"),
    ),
    Snippet(
        "App in the Dock",
        "In a terminal. Then quit the app and open it again. This lasts until you log out.",
        _both("launchctl setenv {} {}"),
    ),
)
CPU = (
    Snippet(
        "Python",
        "Where the device is chosen. Most CI systems set `CI`.",
        'import os\nimport torch\nuse_mps = torch.backends.mps.is_available() and not os.environ.get("CI")\n'
        'device = "mps" if use_mps else "cpu"',
    ),
)
KERNEL_LOG = Snippet(
    "Shell",
    "In a terminal, within the hour. A line that names your program means that memory was the cause.",
    "/usr/bin/log show --last 1h --predicate 'eventMessage CONTAINS \"memorystatus: killing\"'",
)
