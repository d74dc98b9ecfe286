"""Unit tests of the Python package. They start no Jupyter server and no browser."""
