"""The model that a name on the command line means."""

from importlib.resources import files
from os import PathLike
from pathlib import Path

from pybridge.language.model import Model, read_model


def is_model_file(name: str | PathLike[str]) -> bool:
    return Path(name).suffix.lower().startswith(".nlogo")


def find_model(name: str | PathLike[str] | Model) -> Model:
    """The model in a file, a shipped model by its name, or else the model of a study."""
    if isinstance(name, Model):
        return name
    if is_model_file(name):
        return read_model(name)
    for shipped in Path(str(files("netlogo_models"))).glob("*/*.nlogo"):
        if shipped.stem == str(name).lower() and not Path(name, "study.toml").exists():
            return read_model(shipped)
    from pybridge.studies import load_simulation

    return load_simulation(Path(name)).netlogo_model
