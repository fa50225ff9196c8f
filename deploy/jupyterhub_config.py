"""JupyterHub on one Linux machine. Each learner logs in with a Unix account, and works in its home folder.

docs/deploying.md has the steps.
"""

import sys

from traitlets.config import Config

c: Config = get_config()  # type: ignore[name-defined]  # noqa: F821 - JupyterHub supplies it

c.JupyterHub.bind_url = (
    "http://127.0.0.1:8000"  # for a proxy that provides HTTPS: passwords pass through here
)
c.PAMAuthenticator.allowed_groups = {"learners"}
c.Authenticator.allow_existing_users = False  # or leaving the group would not end someone's access
c.Spawner.cmd = [sys.executable, "-m", "gotchalab", "hub-user"]
# A whole room logs in within the same minute.
c.Spawner.start_timeout = c.Spawner.http_timeout = 180
# Or each learner's torch starts a thread for every core.
c.Spawner.environment = {"OMP_NUM_THREADS": "2"}
