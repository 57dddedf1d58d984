"""Write docs/primitives.md, the list of what the native engine runs: `python -m scripts.list_primitives`."""

from collections.abc import Iterable
from pathlib import Path

from pybridge.engines.native.support import Support, support
from pybridge.language.primitives import EXTENSIONS

PAGE = Path(__file__).parents[1] / "docs" / "primitives.md"
INTRODUCTION = """# Primitives of the native engine

Generated from the code by `python -m scripts.list_primitives`. Other spellings (`fd`) and the forms made from
a breed's name (`create-wolves`) go with the primitive that they stand for.
[Engines](engines.md) has the limits.
"""


def _section(title: str, names: Iterable[str]) -> str:
    return f"\n## {title}\n\n{', '.join(f'`{name}`' for name in sorted(names))}\n"


def page() -> str:
    names = {name: level for name, level in support().items() if not name.startswith("__")}
    text = INTRODUCTION
    for level in (Support.REFUSED_AT_LOAD, Support.REFUSED_WHEN_REACHED):
        text += _section(level.value, (name for name in names if names[name] is level))
    running = [name for name in names if names[name] is Support.RUNS]
    text += _section("Core", (name for name in running if ":" not in name))
    for extension in EXTENSIONS:
        text += _section(f"The {extension} extension", (n for n in running if n.startswith(f"{extension}:")))
    return text


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
