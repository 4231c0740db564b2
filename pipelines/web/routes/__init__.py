"""The JSON API. The docstrings and descriptions in this package make the page /docs."""
