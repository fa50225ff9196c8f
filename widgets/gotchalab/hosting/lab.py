"""JupyterLab on a learner's copies."""

import atexit
import importlib.util
import os
import shutil
import tempfile
from pathlib import Path

from gotchalab import shipped
from gotchalab.hosting import copies
from gotchalab.hosting.kernels import prefer_own_kernel

SETTINGS = Path(__file__).resolve().parent / "lab_settings"
_START = f"/lab/tree/{shipped.START}"


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    options = _prepared(folder)
    print(f"Your copies of the lessons are in {folder}. Press Ctrl-C twice to stop.", flush=True)
    LabApp.launch_instance(
        [*options, *([f"--port={port}"] if port else []), *([] if browser else ["--no-browser"])]
    )


def open_for_hub(folder: Path) -> None:
    """The hub starts this as the learner, so the copies are theirs. It passes its settings in the environment."""
    if "JUPYTERHUB_SERVICE_URL" not in os.environ:
        raise ValueError("Only JupyterHub starts this command. On your own machine, use: gotchalab lab")
    if not importlib.util.find_spec("jupyterhub"):
        raise ValueError("jupyterhub is not installed here: install the kit with its [hub] extra.")
    from jupyterhub.singleuser import main

    os.environ["JUPYTERHUB_ROOT_DIR"] = str(folder.resolve())  # the hub's own would win over the option
    main([*_prepared(folder), f"--ServerApp.default_url={_START}"])


def _prepared(folder: Path) -> list[str]:
    """Brings the copies up to date, and returns JupyterLab's options for them."""
    for sentence in copies.update(folder):
        print(sentence, flush=True)
    prefer_own_kernel()
    return [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url={_START}",
        f"--LabApp.app_settings_dir={SETTINGS}",
        f"--LabApp.templates_dir={_templates()}",
        # Its own layout, so that tabs from other projects are not reopened here, where they do not exist.
        f"--LabApp.workspaces_dir={folder.resolve() / '.workspaces'}",
        f"--ContentsManager.pre_save_hook={copies.__name__}.{copies.drop_widgets.__name__}",
        *(["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
    ]


def _templates() -> Path:
    """Copy JupyterLab's pages to a temporary folder, with a script that must run before the first widget."""
    from jupyterlab.commands import get_app_dir

    from gotchalab.player.assets import PATIENCE

    folder = Path(tempfile.mkdtemp(prefix="gotchalab-lab-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for page in Path(get_app_dir(), "static").glob("*.html"):
        text = page.read_text("utf-8").replace("</head>", f"<script>{PATIENCE}</script></head>", 1)
        (folder / page.name).write_text(text, "utf-8")
    return folder
