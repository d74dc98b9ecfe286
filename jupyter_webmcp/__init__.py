"""WebMCP tools for JupyterLab, Jupyter Notebook and JupyterLite."""


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyter-webmcp"}]
