"""A standalone model with a rule in it, which NetLogo opens with no Python."""

import textwrap
from pathlib import Path

from evolution.grammar import Grammar
from evolution.rules import Node, Rule
from evolution.scores import Score
from evolution.study import Study, load_study
from pybridge.errors import PybridgeError
from pybridge.language.annotations import read_annotations
from pybridge.language.literals import to_netlogo
from pybridge.language.model import Model
from pybridge.studies import StudyPath
from pybridge.study_files import copy_data_files

WIDTH = 90
_HEADING = "## THE EVOLVED RULE"


def export_rule(
    study: Study | StudyPath, rule: Rule | str, path: str | Path, score: Score | None = None
) -> Path:
    """Write the study's model with its includes pasted in, its parameters in the widgets, and the rule.

    The data files that the model reads are copied beside it. Only an earlier export is replaced.
    """
    study, path = load_study(study), Path(path).expanduser()
    grammar = Grammar(study)
    rule = grammar.parse(rule)
    model = grammar.model
    if path.suffix.lower() != f".{model.format}":
        raise PybridgeError(
            f"The model is a .{model.format} file, so the exported file's name must end so too."
        )
    if path.exists() and (present := path.read_text(encoding="utf-8", errors="replace")):
        if present == study.netlogo_model.text:
            raise PybridgeError(f"{path} is the study's own model. Export to another file.")
        if _HEADING not in present:
            raise PybridgeError(f"{path} exists and is not an earlier export. Export to another file.")
    values: dict[str, object] = {name: p.value for name, p in study.parameters.items() if p.value is not None}
    values |= study.cases[study.case_names()[0]].parameters if study.cases else {}
    exported = _with_rule(model.inlined(), study, grammar, rule)
    exported = exported.with_values({name: value for name, value in values.items() if name in model.controls})
    others = {name: value for name, value in values.items() if name not in model.controls}
    exported = exported.with_info(f"{_info(study, rule, score, others)}\n{model.info}")
    copy_data_files(study, path.parent)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(exported.text, encoding="utf-8")
    return path


def _with_rule(model: Model, study: Study, grammar: Grammar, rule: Rule) -> Model:
    """Each evolved line stays one line, so that the exported model can be evolved again."""
    lines = model.code.split("\n")
    # Pasting includes in keeps the decisions' order.
    moved = dict(zip(read_annotations(grammar.model).sites, read_annotations(model).sites, strict=True))
    procedures = []
    for name, tree in rule.evolved():
        site, code = moved[grammar.sites[name]], tree.netlogo()
        formula = textwrap.wrap(
            f"Evolved rule: {tree}", WIDTH, subsequent_indent="  ", break_on_hyphens=False
        )
        comment = "".join(f"; {line}\n" for line in (*formula, f"It replaces: {site.original}"))
        # Terms and the original line may use the local variables of the place where they stand.
        stays = any(
            n.symbol.kind == "original" or n.symbol.key in map(str.lower, study.grammar.terms)
            for n in tree.walk()
        )
        if len(code) > WIDTH and not stays and grammar.reports(tree.symbol.type):
            code = f"evolved-{name}"
            while code in model.code.lower():
                code += "-again"
            procedures.append(f"\nto-report {code}\n  report {_laid_out(tree, '  ')}\nend")
        line = lines[site.line - 1]
        lines[site.line - 1] = textwrap.indent(comment + code, line[: len(line) - len(line.lstrip())])
    return model.with_code("\n".join(lines + procedures))


def _laid_out(tree: Node, indent: str) -> str:
    """Where a part is too long for a line, each of its arguments gets one."""
    code = tree.netlogo()
    if len(indent + code) <= WIDTH - 20 or not tree.args:
        return code
    inner = f"{indent}  "
    arguments = [
        each.label if each.value is not None else f"\n{inner}{_laid_out(each, inner)}" for each in tree.args
    ]
    return tree.symbol.template.format(*arguments).replace(" \n", "\n")


def _info(study: Study, rule: Rule, score: Score | None, others: dict[str, object]) -> str:
    lines = [
        _HEADING,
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
