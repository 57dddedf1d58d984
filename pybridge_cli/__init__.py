"""The `pybridge` command."""

import gc


def main() -> None:
    gc.set_threshold(100_000)  # Collecting as often as by default nearly doubles the time of large imports.
    # Imported here because every spawned worker imports this package again.
    from pybridge_cli.app import run

    run()
