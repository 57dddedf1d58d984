"""Trained agents on disk: one NumPy archive of plain arrays and a JSON header. Reading it runs no code."""

import json
import logging
import zlib
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from pybridge.errors import PybridgeError
from pybridge.language.model import model_from_text
from pybridge.learning.deciders import NetworkDeciders
from pybridge.learning.population import Population
from pybridge.learning.study import LearningStudy
from pybridge.learning.training import Network
from pybridge.study_files import copy_data_files

FILE = "agents.npz"
VERSION = 1
MAX_BYTES = 2**31
_RESULTS = (FILE, "responses.csv", "agents.csv", "strict.csv", "hybrid")
# These name files beside the study, or hold code. Only training needs them.
_NOT_KEPT = {"model", "folder", "files", "utility", "observations", "figures"}


def is_saved(path: str | Path) -> bool:
    """Whether `path` is, or is a folder that holds, a file of trained agents."""
    return _file(path).suffix.lower() == ".npz" and _file(path).is_file()


def free_folder(folder: Path | None, name: str = "", overwrite: bool = False) -> Path:
    """`folder` if it may take trained agents. Without one, a new name under runs/."""
    if folder is None:
        numbered = (Path("runs", f"{name}-agents-{number}") for number in count(1))
        folder = next(path for path in numbered if not path.exists())
    folder = folder.expanduser()
    if file := next((path for path in (folder, *folder.parents) if path.is_file()), None):
        raise PybridgeError(f"{file} is a file. Trained agents need a folder.")
    if not overwrite and (found := [file for file in _RESULTS if (folder / file).exists()]):
        raise PybridgeError(f"{folder} already holds {found[0]}. Choose another folder, or pass --overwrite.")
    return folder


def save_agents(agents: NetworkDeciders, folder: Path, overwrite: bool) -> Path:
    folder = free_folder(folder, overwrite=overwrite)
    study, population, networks = agents.study, agents.population, agents.networks
    header = {
        "version": VERSION,
        "provenance": agents.provenance,
        "study": study.model_dump(mode="json", exclude=_NOT_KEPT),
        "utility": getattr(study.utility, "__name__", study.utility and str(study.utility)),
        "model_name": study.netlogo_model.path.name,
        "model": study.netlogo_model.inlined().text,
        "groups": population.groups,
        "values": {name: column.tolist() for name, column in population.values.items()},
    }
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        np.savez_compressed(
            Path(scratch, FILE),
            header=np.frombuffer(json.dumps(header).encode(), np.uint8),
            identities=population.identities,
            situations=agents.situations,
            layers=np.stack([network.layer for network in networks]),
            rest=np.array([(n.output_bias, n.accuracy, n.epochs) for n in networks]),
        )
        file = Path(scratch, FILE).replace(folder / FILE)
    try:
        copy_data_files(study, folder, overwrite)
    except PybridgeError as error:  # The networks are worth keeping without them.
        logging.getLogger("pybridge").warning("The model's data files were not copied. %s", error)
    return file


def read_agents(path: str | Path) -> NetworkDeciders:
    file = _file(path)
    if not file.is_file():
        raise PybridgeError(f"{path} holds no trained agents. `pybridge learn` writes them as {FILE}.")
    try:
        with ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise PybridgeError(
                    f"{file} unpacks to more than {MAX_BYTES // 2**30} GB, which is the limit."
                )
        with np.load(file, allow_pickle=False) as arrays:
            return _read(file, json.loads(arrays["header"].tobytes()), arrays)
    except (BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, MemoryError) as error:
        raise PybridgeError(f"{file} is damaged, or is not a file of trained agents: {error}") from None


def _read(file: Path, header: dict[str, Any], arrays: Any) -> NetworkDeciders:
    if header["version"] != VERSION:
        raise PybridgeError(f"{file} has version {header['version']}, and this release reads {VERSION}.")
    model = model_from_text(header["model"], file.absolute().with_name(header["model_name"]))
    settings = {key: value for key, value in header["study"].items() if key not in _NOT_KEPT}
    study = LearningStudy(model=model, utility=_lost_utility if header["utility"] else None, **settings)
    identities, situations, layers, rest = (
        arrays[name].astype(float) for name in ("identities", "situations", "layers", "rest")
    )
    values = {name: np.array(column, float) for name, column in header["values"].items()}
    inputs = len(study.senses) + study.action_codes.shape[1]
    if (
        layers.shape != (len(identities), inputs + 2, study.hidden)
        or {len(rest), len(header["groups"]), *map(len, values.values())} != {len(identities)}
        or not (len(identities) and np.isfinite(layers).all() and (np.diff(identities) > 0).all())
    ):
        raise ValueError("its networks do not match its study")
    networks = [
        Network(layer, bias, accuracy, int(epochs))
        for layer, (bias, accuracy, epochs) in zip(layers, rest.tolist(), strict=True)
    ]
    population = Population(identities, header["groups"], values)
    return NetworkDeciders(study, population, situations, networks, header["provenance"])


def _lost_utility(*_: object) -> None:
    raise PybridgeError("saved agents do not keep a utility written in Python; train from the study itself")


def _file(path: str | Path) -> Path:
    path = Path(path).expanduser()
    return path / FILE if path.is_dir() else path
