import os
from pathlib import Path

c = get_config()  # noqa: F821
secret = os.environ["HUB_SECRET"]


def use_own_root(spawner):
    root = Path("roots", "-".join(filter(None, [spawner.user.name, spawner.name]))).resolve()
    root.mkdir(parents=True, exist_ok=True)
    spawner.notebook_dir = str(root)


c.JupyterHub.bind_url = os.environ["HUB_URL"]
c.JupyterHub.hub_ip = "127.0.0.1"
c.JupyterHub.hub_port = int(os.environ["HUB_API_PORT"])
c.JupyterHub.allow_named_servers = True
c.JupyterHub.services = [{"name": "test", "api_token": secret}]
c.JupyterHub.load_roles = [{"name": "test", "scopes": ["servers"], "services": ["test"]}]
c.ConfigurableHTTPProxy.command = [os.environ["HUB_PROXY"]]
c.ConfigurableHTTPProxy.api_url = f"http://127.0.0.1:{os.environ['HUB_PROXY_PORT']}"

c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = secret
c.Authenticator.allowed_users = {"alice", "bob"}

c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = str(Path("homes").resolve() / "{username}")
c.Spawner.pre_spawn_hook = use_own_root
c.Spawner.env_keep = ["PATH"]
c.Spawner.default_url = "/lab"
c.Spawner.args = [
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
