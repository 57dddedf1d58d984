"""A standalone model with a rule in it, which NetLogo opens with no Python."""

import shutil
import textwrap
from filecmp import cmp
from pathlib import Path

from evolution.bundle import model_files
from evolution.grammar import Grammar
from evolution.rules import Node, Rule
from evolution.scores import Score
from evolution.study import Study, load_study
from pybridge.errors import PybridgeError
from pybridge.language.annotations import read_annotations
from pybridge.language.literals import to_netlogo
from pybridge.language.model import Model
from pybridge.studies import Simulation, StudyPath


def export_rule(
    study: Study | StudyPath, rule: Rule | str, path: str | Path, score: Score | None = None
) -> Path:
    """Write the study's model with its includes pasted in, its parameters in the widgets, and the rule.

    The data files that the model reads are copied beside it.
    """
    study, path = load_study(study), Path(path).expanduser()
    grammar = Grammar(study)
    rule = grammar.parse(rule)
    model = grammar.model
    if path.suffix.lower() != f".{model.format}":
        raise PybridgeError(
            f"The model is a .{model.format} file, so the exported file's name must end so too."
        )
    if path.exists() and model.path.exists() and path.samefile(model.path):
        raise PybridgeError(f"{path} is the study's own model. Export to another file.")
    values = {name: p.value for name, p in study.parameters.items() if p.value is not None}
    values |= study.cases[study.case_names()[0]].parameters if study.cases else {}
    exported = _with_rule(model.inlined(), grammar, rule)
    exported = exported.with_values({name: value for name, value in values.items() if name in model.controls})
    others = {name: value for name, value in values.items() if name not in model.controls}
    exported = exported.with_info(f"{_info(study, rule, score, others)}\n{model.info}")
    copy_data_files(study, path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(exported.text, encoding="utf-8")
    return path


def _with_rule(model: Model, grammar: Grammar, rule: Rule) -> Model:
    code = model.code
    sites = read_annotations(grammar.model).sites
    trees = {grammar.sites[name].place: tree for name, tree in rule.evolved()}
    lines = code.split("\n")
    # Pasting includes in keeps the decisions' order. From the bottom up, so that lines keep their numbers.
    pairs = zip(sites, read_annotations(model).sites, strict=True)
    for before, site in sorted(pairs, key=lambda pair: -pair[1].line):
        if tree := trees.get(before.place):
            line = lines[site.line - 1]
            indent = line[: len(line) - len(line.lstrip())]
            lines[site.line - 1] = textwrap.indent(_explained(tree, site.original), indent)
    return model.with_code("\n".join(lines))


def _explained(tree: Node, original: str) -> str:
    """The code stays on one line, so that the exported model can be evolved again."""
    formula = textwrap.wrap(f"Evolved rule: {tree}", 90, subsequent_indent="  ", break_on_hyphens=False)
    return "\n".join([*(f"; {line}" for line in (*formula, f"It replaces: {original}")), tree.netlogo()])


def copy_data_files(study: Simulation, folder: Path) -> None:
    """Put the files that the model reads where a copy of it in `folder` finds them. Overwrites none."""
    bundle = model_files(study)
    copies = {}
    for name in bundle.data:
        if not name.is_relative_to(bundle.model.parent):
            raise PybridgeError(f"The model reads {name}, outside its own folder, so it cannot stand alone.")
        source, target = bundle.root / name, folder / name.relative_to(bundle.model.parent)
        if not target.exists():
            copies[source] = target
        elif not cmp(source, target, shallow=False):
            raise PybridgeError(
                f"The model needs its own {target}, and another is there. Export to a new folder."
            )
    for source, target in copies.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def _info(study: Study, rule: Rule, score: Score | None, others: dict[str, object]) -> str:
    lines = [
        "## THE EVOLVED RULE",
        "",
        "The agents in this copy of the model decide by:",
        "",
        f"    {rule}",
        "",
    ]
    if score is not None:
        interval = "" if score.low is None else f" (95% interval {score.low:.4g} to {score.high:.4g})"
        better = "higher" if study.objective.sign > 0 else "lower"
        lines += [
            f"Its fitness on fresh seeds was {score.fitness:.4g}{interval}, where {better} is better.",
            "",
        ]
    if others:
        settings = [f"    set {name} {to_netlogo(value)}" for name, value in others.items()]
        lines += ["The study set these variables, which have no widget, before setup:", "", *settings, ""]
    lines += ["The study's setup was:", "", textwrap.indent(study.setup, "    "), ""] * (
        study.setup != "setup"
    )
    return "\n".join(lines)
