"""Timings. Run them all with `python -m scripts.benchmarks`."""
