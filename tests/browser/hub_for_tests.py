"""UNFIT FOR REAL USE: anyone logs in with any password, and every learner runs as one Unix user.

It loads the real configuration, and replaces only the login, the spawner and the ports.
"""

import os
from pathlib import Path

c = get_config()  # noqa: F821
load_subconfig(str(Path(__file__).parents[2] / "deploy/jupyterhub_config.py"))  # noqa: F821

public, hub, proxy = (f"http://127.0.0.1:{port}" for port in os.environ["TEST_PORTS"].split())
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url, c.ConfigurableHTTPProxy.api_url = public, hub, proxy
c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = str(Path.cwd() / "homes/{username}")
