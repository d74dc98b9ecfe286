"""WebMCP tools for JupyterLab, Jupyter Notebook and JupyterLite."""


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyter-webmcp"}]


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    # Imported here, so that `jupyter webmcp` starts without loading Jupyter Server.
    from .server.app import WebMCPApp

    return [{"module": "jupyter_webmcp.server.app", "app": WebMCPApp}]
