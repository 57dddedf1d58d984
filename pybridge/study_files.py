"""The data files that a study's model reads."""

import shutil
from filecmp import cmp
from pathlib import Path

from pybridge.errors import PybridgeError
from pybridge.language.code import Code
from pybridge.language.data_files import Bundle, find_bundle
from pybridge.studies import Simulation


def model_files(study: Simulation) -> Bundle:
    """The files that the model, or the study's code and parameters, name."""
    values = [parameter.value for parameter in study.parameters.values()]
    values += [value for case in study.cases.values() for value in case.parameters.values()]
    return find_bundle(Code(study.netlogo_model), f"{study.setup}\n{study.go}", tuple(values))


def copy_data_files(study: Simulation, folder: Path, overwrite: bool = False) -> None:
    """Put the files that the model reads where a copy of it in `folder` finds them."""
    bundle = model_files(study)
    copies = {}
    for name in bundle.data:
        if not name.is_relative_to(bundle.model.parent):
            raise PybridgeError(f"The model reads {name}, outside its own folder, so it cannot stand alone.")
        source, target = bundle.root / name, folder / name.relative_to(bundle.model.parent)
        if target.exists() and cmp(source, target, shallow=False):
            continue
        if target.exists() and not overwrite:
            raise PybridgeError(
                f"The model needs its own {target}, and another is there. Choose a new folder."
            )
        copies[source] = target
    for source, target in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
