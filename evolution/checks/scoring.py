"""What scoring a few random rules shows: whether a search can work, and how long it would take."""

import time
from statistics import mean

import numpy as np

from evolution.breeding import random_rules
from evolution.checks.findings import Findings
from evolution.draws import Draws, Stream
from evolution.evaluation import FAILURES, Evaluator
from evolution.objective import Floats
from evolution.rules import Node, Rule, Symbol
from evolution.study import Study
from evolution.trial import try_study
from pybridge.errors import CompileError, Place
from pybridge.language.annotations import read_annotations

RULES, LEAST_RULES, REPLICATES = 12, 4, 3
SECONDS = 20
"""After this long, `LEAST_RULES` are enough."""
NOISE_RATIO = 2
"""Below this ratio of the variance between rules to that within them, chance explains the differences."""


def check_rules(evaluator: Evaluator, seed: int, workers: int, findings: Findings) -> None:
    study = evaluator.study
    rules = random_rules(evaluator.grammar, 200, seed, study.search.max_size)
    _check_symbols(evaluator, rules, findings)
    with findings.catching("baselines"):
        evaluator.simulator.time_limit = try_study(evaluator).time_limit
    if findings.checked.errors:
        return
    site = next(iter(evaluator.grammar.sites.values())).place
    results: list[Floats] = []
    failures: list[str] = []
    compiling, running = [], []
    began = time.monotonic()
    baselines = [evaluator.grammar.parse(text) for text in study.baselines[:1]]
    for rule in (*baselines, *rules[: RULES - len(baselines)]):
        if len(results) + len(failures) >= LEAST_RULES and time.monotonic() - began > SECONDS:
            break
        # Other programs inflate the time on the clock, and Java's threads that of the process.
        started = time.thread_time()
        try:
            evaluator.install(rule)
            installed = time.thread_time()
            results.append(evaluator.fitnesses(Draws(seed, Stream.SCORE), 0, REPLICATES))
            compiling.append(installed - started)
            running.append((time.thread_time() - installed) / REPLICATES)
        except FAILURES as error:
            failures.append(f"{rule}: {error}")
    if len(failures) >= len(results):
        tried = len(failures) + len(results)
        findings.warn(
            f"{len(failures)} of {tried} trial rules fail, which wastes the search. Guard the line or the "
            f"reporters against extreme values, or drop factors. One is {min(failures, key=len)}",
            site,
        )
    if len(results) > 2:
        _check_effect(np.array(results), site, findings)
    if running:
        findings.checked.seconds_per_run = mean(running) / len(study.case_names())
        findings.checked.search_seconds = _duration(study, mean(compiling), mean(running), workers)
        findings.checked.workers = workers


def _check_symbols(evaluator: Evaluator, rules: list[Rule], findings: Findings) -> None:
    """Compile the smallest rule that holds each factor and operator."""
    places = {factor.name: factor.place for factor in read_annotations(evaluator.grammar.model).factors}
    sound: set[Symbol] = set()
    broken: set[Symbol] = set()
    leaves = [Rule(rules[0].sites, (node,)) for node in _lone_factors(evaluator)] if rules else []
    for rule in [*leaves, *sorted(rules, key=lambda rule: rule.size)]:
        symbols = {node.symbol for tree in rule.trees for node in tree.walk()}
        if symbols <= sound or symbols & broken:
            continue
        try:
            evaluator.install(rule)
            sound |= symbols
        except CompileError as error:
            suspects = [each for each in symbols - sound if each.kind == "factor"] or [*symbols - sound]
            broken.update(suspects)
            key = min(each.key for each in suspects)
            findings.error(
                f"The rule `{rule}` does not compile on the marked line: {error.message.rstrip('.')}. "
                "Check that the deciding agent can run it there, and that its type is as declared.",
                places.get(key) or findings.setting("grammar", "terms", key),
            )


def _lone_factors(evaluator: Evaluator) -> list[Node]:
    originals = evaluator.grammar.originals
    return [
        Node(symbol)
        for symbol in evaluator.grammar.searched
        if symbol.kind == "factor" and not symbol.parameters and [symbol.type] == [o.type for o in originals]
    ]


def _check_effect(results: Floats, site: Place, findings: Findings) -> None:
    """`results` has a row for each rule and a column for each seed."""
    advice = "Check that the line runs within the study's ticks, and that the reporters depend on it."
    if (results == results[0]).all():
        findings.error(
            f"The rule does not affect the objective: {len(results)} rules scored the same. {advice}",
            site,
        )
        return
    by_rule = results.mean(axis=1, keepdims=True)
    noise = results - by_rule - results.mean(axis=0) + results.mean()
    within = (noise**2).sum() / ((len(results) - 1) * (REPLICATES - 1))
    if REPLICATES * by_rule.var(ddof=1) < NOISE_RATIO * within:
        findings.warn(
            f"{len(results)} rules differ by no more than chance in {REPLICATES} runs each, so the rule may "
            f"not affect the objective. {advice} If they do, raise replicates.",
            site,
        )


def _duration(study: Study, compiling: float, replicate: float, workers: int) -> tuple[float, float]:
    """Seconds if every rule loses its race at once, and if none does."""
    search = study.search
    finals = (search.finalists + len(study.baselines)) * study.final_replicates * replicate / workers
    limit = float("inf") if search.minutes is None else 60 * search.minutes
    rules = search.most_rules or float("inf")
    leaders = rules / search.population * study.search_replicates * replicate
    low, high = (
        search.runs * (min(limit, (rules * (compiling + count * replicate) + leaders) / workers) + finals)
        for count in (study.first_replicates, study.search_replicates)
    )
    return low, high
