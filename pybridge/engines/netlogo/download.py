"""Install an official release of NetLogo in the user's data folder."""

import re
import shutil
import tarfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch
from filelock import FileLock

from pybridge.engines.netlogo.installation import Installation, read_installation
from pybridge.errors import InstallationError
from pybridge.folders import data_folder

# The Linux archives. They hold a Java for Linux on x86-64, and their jars run on any other.
RELEASES = {
    "6.4.0": "8647223b4282e0be3e62dc9c45207f82410ba63dd2892b08af2940cbaa6ad1de",
    "7.0.4": "75636b8469ea4995ec051cfbc91e525f171be84b8f959b86bc080fbff702dfbc",
}
_SITES = (
    "https://downloads.netlogo.org/{version}/NetLogo-{version}-64.tgz",
    "https://github.com/NetLogo/NetLogo/releases/download/v{version}/NetLogo-{version}-64.tgz",
)
_CHUNK = 2**18


@dataclass
class _Progress:
    """What pooch expects of a progress bar."""

    show: Callable[..., None]
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        self.show(completed=min(self.done, self.total or self.done), total=self.total or None)

    def reset(self) -> None:
        self.done = 0

    close = reset


def install_netlogo(
    version: str = "6.4.0",
    *,
    url: str | None = None,
    sha256: str | None = None,
    folder: Path | None = None,
    progress: Callable[..., None] = lambda **_: None,
) -> Installation:
    """Download, check and unpack NetLogo, unless that version is in `folder` already.

    `url` names a mirror of the archive. `sha256` is needed for a version that is not in `RELEASES`.
    `progress` is called with `completed` and `total` bytes. A failure leaves nothing behind.
    """
    version = next((known for known in RELEASES if f"{known}.".startswith(f"{version}.")), version)
    sha256 = sha256 or RELEASES.get(version)
    if not re.fullmatch(r"[67]\.\d+\.\d+", version) or sha256 is None:
        raise InstallationError(
            f"The versions that can be installed are {' and '.join(RELEASES)}, not {version}. "
            "For another release of 6 or 7, also give its archive's sha256."
        )
    if not re.fullmatch(r"[0-9a-fA-F]{64}", sha256):
        raise InstallationError(f"A sha256 has 64 hexadecimal digits, and {sha256!r} does not.")
    if not hasattr(tarfile, "data_filter"):
        raise InstallationError("Unpacking an archive safely needs Python 3.11.4 or later.")

    folder = (folder or data_folder()).expanduser().absolute()
    home, staging = folder / f"NetLogo-{version}", folder / ".installing"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".installing.lock"):
        if not read_installation(home):
            if home.exists():
                raise InstallationError(f"{home} exists but holds no NetLogo. Move it away and try again.")
            shutil.rmtree(staging, ignore_errors=True)  # Left by a process that was killed.
            try:
                urls = [url] if url else [site.format(version=version) for site in _SITES]
                _unpack(_download(urls, sha256, staging, progress), version).rename(home)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    installation = read_installation(home)
    assert installation is not None
    return installation


def _download(urls: list[str], sha256: str, staging: Path, progress: Callable[..., None]) -> Path:
    problems = []
    for url in urls:
        archive = staging / "archive.tgz"
        staging.mkdir(exist_ok=True)
        try:
            pooch.HTTPDownloader(progressbar=_Progress(progress), chunk_size=_CHUNK)(url, archive, None)
        except OSError as error:
            problems.append(f"Could not download {url}: {error}")
            continue
        if (found := pooch.file_hash(archive)) == sha256.lower():
            return archive
        problems.append(f"{url} is damaged or is another file: its sha256 is {found}, not {sha256}.")
    raise InstallationError("\n".join([*problems, "Nothing was installed."]))


def _unpack(archive: Path, version: str) -> Path:
    """The archive's top folder, whatever it is called."""
    target = archive.with_name("unpacked")
    try:
        with tarfile.open(archive) as tar:
            tar.extractall(target, filter="data")
    except (tarfile.TarError, EOFError) as error:
        raise InstallationError(f"The archive cannot be unpacked safely: {error}") from None
    for folder in target.glob("*"):
        if (found := read_installation(folder)) and found.version == version:
            return folder
    raise InstallationError(f"The archive holds no NetLogo {version}.")
