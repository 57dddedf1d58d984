"""The libraries work for any study. `lint-imports` checks the direction of imports."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_libraries_name_no_study():
    studies = [model.parent.name for model in (ROOT / "netlogo_models").glob("*/*.nlogo")]
    assert "irrigation" in studies
    named = re.compile("|".join(studies).replace("_", "."), re.IGNORECASE)
    sources = [path for package in ("pybridge", "evolution") for path in (ROOT / package).rglob("*.py")]
    assert [path for path in sources if named.search(path.read_text(encoding="utf-8"))] == []
