"""Finding NetLogo and its Java, in folders laid out as each system's installer does."""

import struct
import zipfile

import pytest

import pybridge
from pybridge import InstallationError
from pybridge.engines.netlogo import installation as finding
from pybridge.engines.netlogo import java
from pybridge.engines.netlogo.installation import find_installation

HEADERS = {
    "linux x86-64": b"\x7fELF".ljust(18, b"\0") + struct.pack("<H", 0x3E),
    "linux ARM64": b"\x7fELF".ljust(18, b"\0") + struct.pack("<H", 0xB7),
    "macOS ARM64": b"\xcf\xfa\xed\xfe" + struct.pack("<I", 0x0100000C),
    "windows x86": b"MZ".ljust(60, b"\0") + struct.pack("<I", 64) + b"PE\0\0" + struct.pack("<H", 0x14C),
}


@pytest.fixture(autouse=True)
def bare_computer(monkeypatch, tmp_path):
    monkeypatch.delenv("NETLOGO_HOME", raising=False)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setattr(finding, "search_folders", lambda: [tmp_path, tmp_path / "absent"])
    monkeypatch.setattr(java, "_system_library", lambda: None)
    monkeypatch.setattr(java, "_own_processor", lambda: "x86-64")


def make_netlogo(home, version="6.4.0", jars="lib/app", needs_java=11):
    (home / jars).mkdir(parents=True)
    with zipfile.ZipFile(home / jars / f"netlogo-{version}.jar", "w") as jar:
        jar.writestr("org/nlogo/nvm/Context.class", struct.pack(">IHH", 0xCAFEBABE, 0, needs_java + 44))
    return home


def make_java(home, version="17.0.8", kind="linux x86-64", folder="lib/server", name=java._LIBRARY):
    (home / folder).mkdir(parents=True)
    (home / folder / name).write_bytes(HEADERS[kind])
    (home / "release").write_text(f'JAVA_VERSION="{version}"\n')
    return home


@pytest.mark.parametrize(
    ("jars", "runtime", "server"),
    [
        ("lib/app", "lib/runtime", "lib/server"),
        ("app", "runtime/Contents/Home", "lib/server"),
        ("app", "runtime", "bin/server"),
    ],
    ids=["linux", "macos", "windows"],
)
def test_each_layout_is_found_with_its_own_java(tmp_path, monkeypatch, jars, runtime, server):
    home = make_netlogo(tmp_path / "NetLogo 6.4.0", jars=jars)
    make_java(home / runtime, folder=server)
    monkeypatch.setenv("JAVA_HOME", str(make_java(tmp_path / "other")))
    found = find_installation()
    assert (found.home, found.version, found.folder("extensions")) == (home, "6.4.0", home / "extensions")
    assert java.find_java(found).home == home / runtime
    assert find_installation(home=home / jars) == find_installation(home=tmp_path) == found


def test_the_newest_of_the_models_dialect_is_preferred(tmp_path, monkeypatch):
    for version in ("5.3.1", "6.4.0", "6.10.0"):
        make_netlogo(tmp_path / f"NetLogo-{version}", version)
    assert find_installation(7).version == "6.10.0"
    make_netlogo(tmp_path / "NetLogo-7.0.4", "7.0.4")
    assert [find_installation(dialect).version for dialect in (6, 7)] == ["6.10.0", "7.0.4"]
    monkeypatch.setenv("NETLOGO_HOME", str(tmp_path / "NetLogo-6.4.0"))
    assert find_installation(7).version == "6.4.0"


def test_a_missing_installation_says_what_to_do(tmp_path, monkeypatch):
    with pytest.raises(InstallationError, match="pybridge install-netlogo"):
        find_installation()
    make_netlogo(tmp_path / "NetLogo-6.4.0")
    monkeypatch.setenv("NETLOGO_HOME", str(tmp_path / "typo"))
    with pytest.raises(InstallationError, match=r"NETLOGO_HOME is .*typo, which is not a folder"):
        find_installation()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"version": "1.8.0_392"}, "needs Java 17 or later.*is version 8"),
        ({"version": "11.0.2"}, "needs Java 17 or later.*is version 11"),
        ({"kind": "linux ARM64"}, "built for ARM64, and Python for x86-64"),
        ({"kind": "macOS ARM64"}, "built for ARM64"),
        ({"kind": "windows x86"}, "built for x86,"),
        ({"name": "libjvm.of-another-system"}, "no Java of its own"),
    ],
)
def test_an_unsuitable_java_is_named_and_passed_over(tmp_path, monkeypatch, options, cause):
    make_java(make_netlogo(tmp_path / "NetLogo-7.0.4", "7.0.4", needs_java=17) / "lib/runtime", **options)
    with pytest.raises(InstallationError, match=cause):
        java.find_java(find_installation())
    monkeypatch.setenv("JAVA_HOME", str(make_java(tmp_path / "jdk", "21")))
    assert java.find_java(find_installation()).version == 21


def test_a_damaged_jar_is_named(tmp_path):
    make_netlogo(tmp_path / "NetLogo-6.4.0")
    find_installation().jar.write_text("cut short")
    with pytest.raises(InstallationError, match="damaged"):
        java.find_java(find_installation())


def test_java_stays_offline_and_has_a_memory_limit(tmp_path, monkeypatch):
    make_netlogo(tmp_path / "NetLogo-6.4.0")
    monkeypatch.setenv("PYBRIDGE_JAVA_HEAP", "3g")
    options = java.java_options(find_installation(), gui=False)
    assert {"-Xmx3g", "-Dnetlogo.libraries.disabled=true", "-Djava.awt.headless=true"} <= set(options)
    monkeypatch.setenv("PYBRIDGE_JAVA_HEAP", "plenty")
    with pytest.raises(InstallationError, match="such as 500m"):
        java.java_options(find_installation(), gui=False)


def test_wrong_arguments_to_load_are_named(save_model):
    for options, cause in [
        ({"engine": "java"}, "no engine"),
        ({"engine": "native", "gui": True}, "no window"),
    ]:
        with pytest.raises(pybridge.PybridgeError, match=cause):
            pybridge.load(save_model(""), **options)
