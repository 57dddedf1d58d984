"""Primitives that run as ordinary Python: those that are rare, or that need files or Python's libraries."""
