"""Discover the rules that agents follow, by genetic programming."""
