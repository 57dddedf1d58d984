"""Examples, reproductions, benchmarks and checks of agreement. They are not installed."""
