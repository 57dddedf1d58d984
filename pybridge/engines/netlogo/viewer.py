"""Open a model in NetLogo for the user. Quitting NetLogo ends its process, so it gets one of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from pybridge.engines.netlogo import jvm
from pybridge.engines.netlogo.installation import Installation, find_installation
from pybridge.engines.netlogo.window import Window, require_screen
from pybridge.errors import InstallationError, PybridgeError
from pybridge.language.model import Model, read_model


def installation_for(model: Model, home: str | os.PathLike[str] | None = None) -> Installation:
    """The NetLogo that can show the model here."""
    installation = find_installation(model.dialect, home)
    jvm.check_suits(installation, model)
    if sys.platform != "darwin":
        require_screen()
    return installation


def show(path: Path, installation: Installation, as_copy: bool) -> None:
    """Wait until the user quits NetLogo. With `as_copy`, saving leaves the file as it is."""
    if sys.platform == "darwin":
        _show_on_macos(path, installation, as_copy)
        return
    command = [sys.executable, "-P", "-m", __name__, str(path), str(installation.home), "copy" * as_copy]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        raise InstallationError(
            done.stderr.strip().rpartition("\n")[2] or f"NetLogo ended with exit code {done.returncode}."
        )


def _show_on_macos(path: Path, installation: Installation, as_copy: bool) -> None:
    program = installation.home / f"NetLogo {installation.version}.app"
    if not program.exists():
        raise InstallationError(f"{program} is missing. Install NetLogo's macOS image from netlogo.org.")
    with tempfile.TemporaryDirectory() as scratch:
        if as_copy:  # Read-only, since what was saved here would be deleted.
            path = shutil.copytree(path.parent, Path(scratch, "model")) / path.name
            path.chmod(0o444)
        subprocess.run(["open", "-n", "-W", "-a", program, path], check=False)


def _main(path: str, home: str, as_copy: str) -> None:
    model = read_model(path)
    Window(jvm.start(model, home, gui=True, dialect=None), model, as_copy=bool(as_copy))
    jvm.model_opened()
    threading.Event().wait()


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except PybridgeError as failure:
        sys.exit(str(failure))
