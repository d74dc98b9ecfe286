"""The Jupyter server extension, which carries calls to a page."""
