"""`pybridge install-netlogo`."""

from pathlib import Path
from typing import Annotated

import typer

from pybridge_cli.options import note, progress


def install(
    version: Annotated[str, typer.Option(help="6.4.0 for .nlogo files, or 7.0.4 for .nlogox.")] = "6.4.0",
    folder: Annotated[
        Path | None, typer.Option("--dir", help="Install here, and not in the user's data folder.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="Download the archive from this mirror.")] = None,
    sha256: Annotated[str | None, typer.Option(help="The archive's checksum, for another version.")] = None,
) -> None:
    """Download NetLogo's official release into the user's data folder."""
    from pybridge.engines.netlogo.download import install_netlogo
    from pybridge.engines.netlogo.java import find_java

    with progress("Downloading NetLogo", in_bytes=True) as update:
        installation = install_netlogo(version, url=url, sha256=sha256, folder=folder, progress=update)
    print(f"NetLogo {installation.version} is installed in {installation.home}", flush=True)
    if folder:
        note("Set NETLOGO_HOME to that folder to use it.")
    note(f"It runs on the Java in {find_java(installation).home}. `pybridge doctor` tests it.")
