"""Checks of the native engine against NetLogo. Run each with `python -m scripts.conformance.NAME`."""
