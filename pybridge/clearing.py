"""Clear a world of everything that a run leaves, which is more than `clear-all` removes."""

import re

from pybridge.engines.base import Engine
from pybridge.language.literals import to_netlogo
from pybridge.language.model import Model
from pybridge.language.outline import outline
from pybridge.language.sources import BREED_KEYWORDS


class Clearing:
    def __init__(self, model: Model, engine: Engine) -> None:
        self._engine = engine
        view = model.view
        self._bounds = [view.min_pxcor, view.max_pxcor, view.min_pycor, view.max_pycor]
        self._code = " ".join(["file-close-all clear-all", *undoing_commands(model)])

    def clear(self) -> None:
        self._engine.command(self._code)
        if self._engine.report("(list min-pxcor max-pxcor min-pycor max-pycor)") != self._bounds:
            self._engine.command(f"resize-world {' '.join(map(str, self._bounds))}")


def undoing_commands(model: Model) -> list[str]:
    """For what the model's code can change and `clear-all` leaves, apart from open files and the size."""
    view = model.view
    code = "\n".join(model.sources.values()).lower()
    lasting = {
        "__change-topology": f"{to_netlogo(view.wrap_x)} {to_netlogo(view.wrap_y)}",
        "set-patch-size": to_netlogo(view.patch_size),
        "set-current-directory": to_netlogo(str(model.path.parent)),
    }
    commands = [f"{name} {inputs}" for name, inputs in lasting.items() if _uses(model, code, name)]
    commands += [f'set-default-shape {breed} "default"' for breed in _reshaped_breeds(model, code)]
    return commands


def _uses(model: Model, code: str, name: str) -> bool:
    """Outside comments, since an engine that accepts the model need not know the primitive otherwise."""
    return name in code and any(
        token.name == name
        for source in model.sources.values()
        for definition in outline(source).definitions
        for token in definition.tokens
    )


def _reshaped_breeds(model: Model, code: str) -> list[str]:
    if not _uses(model, code, "set-default-shape"):
        return []
    declarations = [found for source in model.sources.values() for found in outline(source).declarations]
    breeds = [found.items[0].name for found in declarations if found.keyword.name in BREED_KEYWORDS]
    reshaped = set(re.findall(r"set-default-shape\s+(\S+)", code))
    return [breed for breed in ("turtles", "links", *breeds) if breed in reshaped]
