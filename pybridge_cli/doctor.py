"""`pybridge doctor`."""

import typer


def doctor() -> None:
    """Say what is installed, test each engine, and say how to mend what is wrong."""
    from pybridge.doctor import diagnose

    healthy = True
    for finding in diagnose():
        print(f"{finding.status:<8}{finding.subject:<16}{finding.text}", flush=True)
        healthy &= finding.status != "problem"
    raise typer.Exit(0 if healthy else 1)
