"""The model that a name on the command line means."""

from importlib.resources import files
from os import PathLike
from pathlib import Path

from pybridge.language.model import Model, read_model


def _model_path(name: str | PathLike[str]) -> Path | None:
    if Path(name).suffix.lower().startswith(".nlogo"):
        return Path(name)
    for path in Path(str(files("netlogo_models"))).glob("*/*.nlogo"):
        has_study = any(path.parent.glob("*.toml")) or Path(name, "study.toml").exists()
        if path.stem == str(name).lower() and not has_study:
            return path
    return None


def is_model(name: str | PathLike[str]) -> bool:
    """Whether the name is that of a model and not of a study."""
    return _model_path(name) is not None


def find_model(name: str | PathLike[str] | Model) -> Model:
    """The model in a file, a shipped model by its name, or else the model of a study."""
    if isinstance(name, Model):
        return name
    if path := _model_path(name):
        return read_model(path)
    from pybridge.studies import load_simulation

    return load_simulation(Path(name)).netlogo_model
