"""Which of a model's expressions evolves: the ranking that a run gives, and the user's pick."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evolution.porting.decisions import Decision
from evolution.porting.interface import PortError, tidy
from evolution.porting.probe import BY_HAND, Trial, type_of
from pybridge.language.annotations import Site
from pybridge.spelling import fold

NEAREST = 3


def watched(found: Sequence[Decision], trial: Trial) -> list[Decision]:
    """The decisions with the types that a run shows."""
    seen = []
    for decision, rows in zip(found, trial.watch(found), strict=True):
        values = [row[0] for row in rows]
        # A fixed chance is just what a rule might replace. Any other fixed value is bookkeeping.
        constant = len(set(map(str, values))) < 2 and decision.role != "chance"
        seen.append(replace(decision, type=type_of(values), likeness=decision.likeness - 5 * constant))
    return seen


def likeliest(seen: Sequence[Decision], go: str) -> list[Decision]:
    usable = sorted((each for each in seen if each.type), key=lambda each: -each.likeness)
    if not usable:
        raise PortError(f"No line that gives a number or a boolean ran in `{go}`. {BY_HAND}")
    named = [each for each in usable if each.role == "chance" or not each.is_literal]
    return [each for each in named if each.by_agents_each_tick] or usable


def labelled(found: Sequence[Decision], label: str) -> Decision:
    for decision in found:
        if fold(decision.label) == fold(label):
            return decision
    number = re.search(r"(\d{1,9})[a-z]?$", fold(label))
    line = int(number[1]) if number else 0
    nearest = sorted(found, key=lambda each: (not each.by_agents_each_tick, abs(each.place.line - line)))
    listing = "".join(f"\n  {each.label}  {each.code}" for each in nearest[:NEAREST])
    advice = f"The nearest are:{listing}" if found else BY_HAND
    raise PortError(f"Line {label} is no decision. Lines are counted as in NetLogo's Code tab. {advice}")


def marked(found: Sequence[Decision], sites: Sequence[Site]) -> Decision:
    """The decision that the model's own annotation marks."""
    line = (sites[0].procedure, tidy(sites[0].original).strip("( )"))
    for decision in found if len(sites) == 1 else ():
        if (decision.statement.procedure, decision.code.strip("( )")) == line:
            return decision
    raise PortError("--learn needs one marked line, which gives a number or a boolean, or none.")
