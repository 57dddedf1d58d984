"""install-netlogo, against a server on this computer."""

import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pybridge import InstallationError
from pybridge.engines.netlogo import download
from pybridge.engines.netlogo.download import install_netlogo

JAR = "NetLogo 6.4.0/lib/app/netlogo-6.4.0.jar"


def archive(*names, link=None):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as tar:
        for name in names:
            tar.addfile(tarfile.TarInfo(name), io.BytesIO())
        if link:
            entry = tarfile.TarInfo("NetLogo 6.4.0/link")
            entry.type, entry.linkname = tarfile.SYMTYPE, link
            tar.addfile(entry)
    return stream.getvalue()


@pytest.fixture
def server(monkeypatch):
    """Serves `server.body` at /good and half of it at /cut, and stands in for the official sites."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            body = self.server.body
            self.send_response(200 if self.path in ("/good", "/cut") else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if self.path == "/cut" else body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.body = [], archive(JAR)
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.sha256 = lambda: hashlib.sha256(server.body).hexdigest()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "_SITES", (f"{server.url}/absent", f"{server.url}/good"))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def contents(folder):
    return [path.name for path in folder.iterdir() if path.suffix != ".lock"]


def test_it_installs_once_from_the_first_site_that_works(server, tmp_path):
    (tmp_path / ".installing/unpacked/left-by-a-killed-process").mkdir(parents=True)
    seen = []
    options = {"sha256": server.sha256(), "folder": tmp_path, "progress": lambda **now: seen.append(now)}
    installed = install_netlogo("6", **options)
    assert install_netlogo(**options) == installed
    assert (installed.version, contents(tmp_path)) == ("6.4.0", ["NetLogo-6.4.0"])
    assert server.requests == ["/absent", "/good"]
    assert seen[-1] == {"completed": len(server.body), "total": len(server.body)}


def test_a_file_that_is_not_the_release_is_refused(server, tmp_path, cli):
    done = cli("install-netlogo", "--dir", tmp_path)
    assert done.code == 1 and f"its sha256 is {server.sha256()}" in done.err
    assert contents(tmp_path) == []


def test_a_broken_connection_or_ctrl_c_leaves_nothing(server, tmp_path):
    def press_ctrl_c(**_):
        raise KeyboardInterrupt

    with pytest.raises(InstallationError, match="Nothing was installed"):
        install_netlogo(url=f"{server.url}/cut", sha256=server.sha256(), folder=tmp_path)
    with pytest.raises(KeyboardInterrupt):
        install_netlogo(sha256=server.sha256(), folder=tmp_path, progress=press_ctrl_c)
    assert contents(tmp_path) == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (archive(JAR, "../../../outside"), "safely"),
        (archive(JAR, link="../../../.."), "safely"),
        (b"not an archive", "cannot be unpacked"),
        (archive(JAR.replace("6.4.0.jar", "6.3.0.jar")), "holds no NetLogo 6.4.0"),
    ],
    ids=["path", "link", "garbage", "version"],
)
def test_a_bad_archive_leaves_nothing(server, tmp_path, body, cause):
    server.body = body
    with pytest.raises(InstallationError, match=cause):
        install_netlogo(sha256=server.sha256(), folder=tmp_path / "data")
    assert (contents(tmp_path), contents(tmp_path / "data")) == (["data"], [])


def test_nothing_is_fetched_for_an_unknown_version_or_over_other_files(server, tmp_path):
    for version in ("6.3.0", "../6"):
        with pytest.raises(InstallationError, match="can be installed are"):
            install_netlogo(version, folder=tmp_path)
    (tmp_path / "NetLogo-6.4.0").mkdir()
    with pytest.raises(InstallationError, match="Move it away"):
        install_netlogo(folder=tmp_path)
    assert server.requests == []
