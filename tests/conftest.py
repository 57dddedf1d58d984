"""Fixtures that every folder of tests may use."""

import signal
from functools import cache
from types import SimpleNamespace

import pytest

import pybridge

# A shell's background job ignores Ctrl-C, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@cache
def _missing_netlogo():
    from pybridge.engines.netlogo.installation import find_installation

    try:
        find_installation()
    except pybridge.InstallationError as error:
        return str(error)
    return None


@pytest.fixture(scope="session")
def netlogo():
    """The installation that the tests use. Skips the test if there is none."""
    from pybridge.engines.netlogo.installation import find_installation

    if reason := _missing_netlogo():
        pytest.skip(reason)
    return find_installation()


@pytest.fixture(scope="session")
def netlogo_6(netlogo):
    """For comparing the engines on a .nlogo file, for which `native` draws NetLogo 6's random numbers."""
    if netlogo.dialect != 6:
        pytest.skip(f"This needs NetLogo 6, and the installation is {netlogo.version}.")


@pytest.fixture(scope="session", params=["native", "netlogo"])
def engine(request):
    """The name of each engine in turn."""
    if request.param == "netlogo":
        request.getfixturevalue("netlogo")
    return request.param


@pytest.fixture
def load_code():
    """`load_code(code, engine, **arguments of model_from_code)` gives a World, closed when the test ends."""
    from pybridge.language.model import model_from_code

    worlds = []

    def load(code, engine, **options):
        worlds.append(pybridge.load(model_from_code(code, **options), engine))
        return worlds[-1]

    yield load
    for world in worlds:
        world.close()


@pytest.fixture
def cli(capsys):
    """`cli("run", path, ...)` runs the command in this process, and gives its `code`, `out` and `err`."""
    from pybridge_cli.app import run

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err)

    return call
