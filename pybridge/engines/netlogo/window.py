"""NetLogo's window, which a process can have once. It opens with its update checks and analytics off."""

import os
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import jpype

from pybridge.engines.netlogo import jvm
from pybridge.engines.netlogo.installation import Installation
from pybridge.errors import InstallationError, PybridgeError
from pybridge.language.model import Model


def require_screen() -> None:
    if sys.platform == "darwin":
        raise InstallationError(
            "On macOS, NetLogo's window cannot run inside Python. Use `pybridge gui` to look at a model."
        )
    if sys.platform != "win32" and not os.environ.get("DISPLAY"):
        raise InstallationError("NetLogo's window needs a screen, and DISPLAY is not set.")


@cache
def _application(installation: Installation) -> Any:
    screens = jpype.JClass("java.awt.GraphicsEnvironment")
    try:
        if screens.isHeadless():
            raise InstallationError(
                "NetLogo already runs without a window in this process. Pass gui=True to the first load."
            )
        screens.getLocalGraphicsEnvironment()
    except jpype.JException as error:
        raise InstallationError(f"NetLogo cannot open its window: {error.getMessage()}") from None
    # NetLogo 7 otherwise asks for consent in a dialog, and sends the answer to its makers.
    preferences = jpype.JClass("java.util.prefs.Preferences").userRoot().node("/org/nlogo/NetLogo")
    if installation.dialect >= 7 and preferences.get("sendAnalytics", None) is None:
        preferences.putBoolean("sendAnalytics", False)
    return jvm.new_controllable(gui=True)


class Window:
    _in_use = False

    def __init__(self, installation: Installation, model: Model, as_copy: bool) -> None:
        """A copy opens as the models of NetLogo's library do: saving it asks for a new name."""
        if Window._in_use:
            raise PybridgeError("NetLogo's window already shows a world. Close that world first.")
        self._app = app = _application(installation)
        text = model.text
        if as_copy:  # NetLogo greets a file from another version with a dialog, and waits.
            text = text.replace(f"\nNetLogo {model.version}\n", f"\nNetLogo {installation.version}\n")
        kinds = jpype.JClass("org.nlogo.api.ModelTypeJ")
        kind = kinds.LIBRARY() if as_copy else kinds.NORMAL()
        _on_event_thread(lambda: app.frame().setVisible(True))
        _on_event_thread(lambda: app.openFromSource(text, str(model.path), kind))
        self.workspace = app.workspace()
        while jvm.job_manager(self.workspace).anyPrimaryJobs():  # The model's `startup` procedure.
            time.sleep(0.01)
        Window._in_use = True

    def close(self) -> None:
        _on_event_thread(lambda: self._app.frame().setVisible(False))
        Window._in_use = False


def _on_event_thread(work: Callable[[], object]) -> None:
    jpype.JClass("java.awt.EventQueue").invokeAndWait(work)
