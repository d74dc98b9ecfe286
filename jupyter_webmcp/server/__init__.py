"""The Jupyter server extension, which carries calls to the keeper, or else to a page."""
