"""The model that a name on the command line means."""

from importlib.resources import files
from os import PathLike
from pathlib import Path

from pybridge.errors import ModelFileError
from pybridge.language.model import Model, read_model

FOLDER = Path(str(files("netlogo_models"))).resolve()


def shipped_models() -> dict[str, Path]:
    """The model files that are installed with the project, by name."""
    return {path.stem: path for path in sorted(FOLDER.glob("*/*.nlogo"))}


def is_shipped(model: Model) -> bool:
    return model.path.resolve().is_relative_to(FOLDER)


def _model_path(name: str | PathLike[str]) -> Path | None:
    if Path(name).suffix.lower().startswith(".nlogo"):
        return Path(name)
    path = shipped_models().get(str(name).lower())
    has_study = path is None or any(path.parent.glob("*.toml")) or Path(name, "study.toml").exists()
    return None if has_study else path


def is_model(name: str | PathLike[str]) -> bool:
    """Whether the name is that of a model and not of a study."""
    return _model_path(name) is not None


def find_model(name: str | PathLike[str] | Model) -> Model:
    """The model in a file, a shipped model by its name, or else the model of a study."""
    if isinstance(name, Model):
        return name
    if path := _model_path(name):
        return read_model(path)
    from pybridge.studies import StudyError, find_study, load_simulation, shipped_studies

    try:
        study = find_study(Path(name))
    except StudyError:
        names = ", ".join(sorted({*shipped_models(), *shipped_studies()}))
        meant = [file for file in (f"{name}.nlogo", f"{name}.nlogox") if Path(file).expanduser().is_file()]
        raise ModelFileError(
            f'"{name}" is not a .nlogo or .nlogox file, a study, or a shipped name ({names}).'
            + "".join(f' Did you mean "{file}"?' for file in meant[:1])
        ) from None
    return load_simulation(study).netlogo_model
