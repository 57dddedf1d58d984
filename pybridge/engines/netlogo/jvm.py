"""The process's one Java machine, and NetLogo workspaces in it."""

import atexit
import os
import threading
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jpype
import jpype.config

from pybridge.engines.netlogo import shutdown
from pybridge.engines.netlogo.archive import Archive
from pybridge.engines.netlogo.installation import (
    Installation,
    chosen_installation,
    find_installation,
    how_to_install,
    read_installation,
)
from pybridge.engines.netlogo.java import find_java, java_options
from pybridge.errors import InstallationError
from pybridge.language.model import Model

_IN_PROCESS = (
    "-Xrs",  # Signals stay with Python.
    "-Xss8m",  # As deep as NetLogo's own thread. Java also trims Python's main stack to this size.
    "-Xlog:disable",  # Java's warnings would go to stdout, among the results.
    "-XX:+UseSerialGC",  # The least memory and no extra threads, which suits one worker for each core.
    "-XX:-UsePerfData",
    # Room to open a model with few collections, each of which also makes JPype run Python's.
    "-Xms96m",
    "-XX:NewSize=64m",
    "-XX:MetaspaceSize=64m",
    # Java optimises code once it has run about ten times as often as by default. A long run gets there in a
    # moment, and NetLogo's compiler, whose optimising took a third of each start, mostly does not.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=10000",
    "-XX:Tier4CompileThreshold=100000",
    "-XX:Tier4BackEdgeThreshold=200000",
)


@dataclass(frozen=True)
class _Machine:
    installation: Installation
    process: int
    archive: Archive | None = None


_machine: _Machine | None = None
_starting = threading.Lock()
_threads = threading.local()
atexit.register(shutdown.leave)  # After JPype's own handler, so that it runs before it.


def start(model: Model, home: str | os.PathLike[str] | None, gui: bool, dialect: int | None) -> Installation:
    """Start Java with the NetLogo that suits `model`, unless it runs already. Reports which NetLogo runs."""
    global _machine
    with _starting:
        if _machine is None and jpype.isJVMStarted():
            _machine = _Machine(_adopt(), os.getpid())
        if _machine is None:
            installation = find_installation(dialect or model.dialect, home)
            check_suits(installation, model, dialect)
            _machine = _Machine(installation, os.getpid(), _launch(installation, gui))
    running = _machine.installation
    if _machine.process != os.getpid():
        raise InstallationError(
            "This process was forked after Java had started, and Java would hang in it. "
            'Start workers with multiprocessing.get_context("spawn").'
        )
    chosen = chosen_installation(home)
    if chosen and chosen.jar.resolve() != running.jar.resolve():
        raise InstallationError(
            f"NetLogo {running.version} from {running.home} already runs in this process, and Java cannot be "
            f"restarted. Use a new process for the one in {chosen.home}."
        )
    check_suits(running, model, dialect)
    current_thread()
    return running


def check_suits(installation: Installation, model: Model, dialect: int | None = None) -> None:
    wanted = 7 if model.format == "nlogox" else dialect
    if wanted and wanted != installation.dialect:
        one_only = "A process can run only one NetLogo, so use a new process."
        raise InstallationError(
            f"{model.path.name} needs NetLogo {wanted}, and {installation.home} is {installation.version}. "
            + (one_only if _machine else how_to_install(wanted))
        )


def _launch(installation: Installation, gui: bool) -> Archive:
    java = find_java(installation)
    spec = find_spec("pynetlogo")
    assert spec and spec.origin
    # pyNetLogo would add every extension's jars too, and their libraries clash with NetLogo's.
    jars = [installation.jar, Path(spec.origin).parent / "java" / "netlogolink.jar"]
    archive = Archive(java.library, jars, gui)
    jpype.config.destroy_jvm = False  # Else Python waits for NetLogo's threads for ever as it exits.
    try:
        jpype.startJVM(
            *_IN_PROCESS,
            *java_options(installation, gui),
            *archive.options(),
            jvmpath=java.library,
            classpath=jars,
            interrupt=False,
        )
    except (OSError, RuntimeError) as error:
        raise InstallationError(f"The Java in {java.home} did not start: {error}") from None
    system = jpype.JClass("java.lang.System")
    system.setOut(system.err)  # What extensions print must not mix with results.
    return archive


def _adopt() -> Installation:
    """The NetLogo in a Java that other code started, such as pyNetLogo's."""
    try:
        source = jpype.JClass("org.nlogo.api.Version").class_.getProtectionDomain().getCodeSource()
        jar = Path(str(jpype.JClass("java.io.File")(source.getLocation().toURI()).getPath()))
    except TypeError:
        jar = None
    if jar is None or (installation := read_installation(jar.parent)) is None:
        raise InstallationError("Java already runs in this process without NetLogo. Load the model first.")
    return installation


def current_thread() -> Any:
    """This thread as Java knows it, made fit to run NetLogo."""
    if not hasattr(_threads, "java"):
        thread = jpype.JClass("java.lang.Thread").currentThread()
        # NetLogo loads what it compiles through this, which Python's other threads lack.
        thread.setContextClassLoader(jpype.JClass("org.nlogo.api.Version").class_.getClassLoader())
        _threads.java = thread
    return _threads.java


def model_opened() -> None:
    """Java has now loaded the classes that most runs need."""
    if _machine and _machine.archive:
        _machine.archive.complete()


def new_controllable(gui: bool) -> Any:
    """An empty workspace, or with `gui` the application, which pyNetLogo's link keeps in a private field."""
    # The link's Python half would only import pandas, and set this property for extensions.
    jpype.JClass("java.lang.System").setProperty("org.nlogo.preferHeadless", str(not gui).lower())
    # A class that is first needed during a stack overflow fails to start, and then stays broken.
    for name in ("NetLogoStackOverflow", "RuntimePrimitiveException", "EngineException$"):
        jpype.JClass(f"org.nlogo.nvm.{name}")
    link = jpype.JClass("netLogoLink.NetLogoLink")(gui, False)
    return private_field(link, "workspace").get(link)


def job_manager(workspace: Any) -> Any:
    manager = workspace.jobManager  # A field in NetLogo 6, and a method in 7.
    return manager() if callable(manager) else manager


def private_field(owner: Any, name: str) -> Any:
    field = owner.getClass().getDeclaredField(name)
    field.setAccessible(True)
    return field


def scala_object(name: str) -> Any:
    return getattr(jpype.JClass(f"{name}$"), "MODULE$")
