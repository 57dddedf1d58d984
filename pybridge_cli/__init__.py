"""The `pybridge` command."""


def main() -> None:
    # Imported here because every spawned worker imports this package again.
    from pybridge_cli.app import run

    run()
