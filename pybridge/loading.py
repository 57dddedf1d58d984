"""Open a model on the engine that suits it."""

from collections.abc import Callable, Mapping
from os import PathLike

from pybridge.engines.base import Engine
from pybridge.errors import InstallationError, PybridgeError, UnsupportedError
from pybridge.language.model import Model
from pybridge.shipped import find_model, is_shipped
from pybridge.world import World

ENGINES = ("auto", "native", "netlogo")


def load(
    model: str | PathLike[str] | Model,
    engine: str = "auto",
    *,
    parameters: Mapping[str, object] | None = None,
    netlogo_home: str | PathLike[str] | None = None,
    gui: bool = False,
    dialect: int | None = None,
) -> World:
    """Load a `.nlogo` or `.nlogox` file, or the model of a study by its path or shipped name.

    `auto` takes the built-in `native` engine if it accepts the model, else NetLogo; `World.engine_reason`
    says which and why. `gui` shows NetLogo's window. `dialect` (6 or 7) asks for the random numbers of that
    major version in place of the file's own.
    """
    if engine not in ENGINES:
        raise PybridgeError(f"There is no engine called {engine!r}. Choose from {', '.join(ENGINES)}.")
    if gui and engine == "native":
        raise PybridgeError("The native engine has no window. Use the netlogo engine with gui=True.")
    if dialect not in (None, 6, 7):
        raise PybridgeError(f"The dialect must be 6 or 7, not {dialect!r}.")
    model = find_model(model)

    world = World(model, *_start(model, engine, netlogo_home, gui, dialect))
    try:
        world.set_parameters(parameters or {})
    except BaseException:
        world.close()
        raise
    return world


def open_gui(
    model: str | PathLike[str],
    *,
    netlogo_home: str | PathLike[str] | None = None,
    as_copy: bool = False,
    say: Callable[[str], object] = lambda _: None,
) -> None:
    """Open a model file, or a study's model, in NetLogo, and wait until the user quits NetLogo.

    With `as_copy`, and always for a shipped model, saving asks for a new name. `say` is told what opens.
    """
    from pybridge.engines.netlogo.viewer import installation_for, show

    found = find_model(model)
    installation, as_copy = installation_for(found, netlogo_home), as_copy or is_shipped(found)
    what = f"a copy of {found.path.name}" if as_copy else found.path
    say(f"Opening {what} in NetLogo {installation.version}. Quit NetLogo to return here.")
    show(found.path, installation, as_copy)


def _start(
    model: Model, engine: str, home: str | PathLike[str] | None, gui: bool, dialect: int | None
) -> tuple[Engine, str]:
    def netlogo() -> Engine:
        from pybridge.engines.netlogo.engine import NetLogoEngine

        return NetLogoEngine(model, home=home, gui=gui, dialect=dialect)

    if gui or engine == "netlogo":
        return netlogo(), "the GUI was asked for" if gui else "it was asked for"

    from pybridge.engines.native import NativeEngine, foreseen_refusal

    if engine == "native":
        return NativeEngine(model, dialect=dialect), "it was asked for"
    try:
        native = NativeEngine(model, dialect=dialect)
    except UnsupportedError as refusal:
        reason = f"the native engine refuses the model: {refusal}"
        try:
            return netlogo(), reason
        except InstallationError as error:
            raise InstallationError(f"NetLogo is needed, because {reason}\n{error}") from None
    foreseen = foreseen_refusal(native.program)
    if foreseen is None:
        return native, "it accepts the model"
    try:
        real = netlogo()
    except InstallationError:
        return native, f"NetLogo cannot be started, though a run may stop at this: {foreseen}"
    native.close()
    return real, f"a run may reach something that the native engine refuses: {foreseen}"
