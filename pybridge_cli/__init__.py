"""The `pybridge` command."""
