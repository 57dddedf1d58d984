"""Reading, writing and simplifying rules."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evolution import Grammar, load_study, random_rules
from evolution.breeding import Breeder, seeded
from evolution.rules import RuleError
from evolution.simplify import Simplifier
from evolution.study import USUAL_BUILTINS
from pybridge.studies import StudyError

SEEDED = settings(max_examples=150, derandomize=True, deadline=None)


@pytest.fixture(scope="module")
def irrigation():
    return Grammar(load_study("irrigation"))


@pytest.fixture(scope="module")
def numbers(planted):
    return Grammar(planted.replace(grammar=planted.grammar.replace(builtins=None)))


@pytest.mark.parametrize(
    "text",
    [
        "argmax(rand + util)",
        " ARGMAX( rand+util ) ",
        "argmax (add rand util)",
        "( argmax (( add (( rand  ) ) (( util  ) )  ) )  ) ",
        "( get-max-one-of (( possible-decisions  ) ) (( combine (( consider-random  ) ) "
        "(( consider-utilitarian  ) )  ) )  ) ",
    ],
)
def test_every_notation_gives_the_same_rule(irrigation, text):
    rule = irrigation.parse(text)
    assert (str(rule), rule.size) == ("argmax(rand + util)", 4)
    assert rule.trees[0].netlogo() == "(argmax (add rand util))"


def test_precedence_and_brackets(irrigation):
    assert str(irrigation.parse("argmax(down-(up-heur))")) == "argmax(down - (up - heur))"
    assert str(irrigation.parse("argmax((down-up)-(heur*self))")) == "argmax(down - up - heur * self)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("argmax(rand + utl)", 'Did you mean "util"'),
        ("rand + util", r"Put it inside argmax\(\.\.\.\)"),
        ("argmax(rand", r'"\)" is missing'),
        ("argmax(rand))", "where it should end"),
        ("argmax(rand, util)", r"takes \(scores\), not \(scores, scores\)"),
        ("argmax(rand +)", "where a factor should be"),
        ("", "ends too early"),
        ("argmax(rand) clear-all", '"clear-all" is not a factor'),
        ("other: argmax(rand)", 'no decision "other"'),
        ("(" * 5000, "nested more than"),
        ("argmax(rand" + " + rand" * 200 + ")", "at most 200 nodes"),
        ("x" * 10**6, "at most 20,000 characters"),
    ],
    ids=range(12),
)
def test_a_bad_rule_is_explained(irrigation, text, message):
    with pytest.raises(RuleError, match=message):
        irrigation.parse(text)


@SEEDED
@given(st.lists(st.sampled_from([*"()+-*/,;:1.", "if", "not", "age", "original", " ", "<", "1e999"])))
def test_any_text_is_a_rule_or_a_rule_error(numbers, words):
    try:
        rule = numbers.parse("".join(words))
    except RuleError:
        return
    assert numbers.parse(str(rule)) == rule


@pytest.mark.parametrize("name", ["irrigation", "irrigation-extended"])
def test_random_rules_read_back_in_every_form(name):
    grammar = Grammar(load_study(name))
    rules = random_rules(grammar, 200)
    assert len(rules) == 200
    for rule in rules:
        assert grammar.parse(str(rule)) == grammar.parse(rule.emd()) == rule
        assert grammar.decode(grammar.encode(rule)) == rule
        assert 0 < rule.size <= 25


@pytest.mark.parametrize("builtins", [["arithmetic", "mix"], [*USUAL_BUILTINS, "mix", "original"]])
def test_offspring_are_well_typed_and_within_the_limits(builtins):
    study = load_study("irrigation-extended")
    grammar = Grammar(study.replace(grammar=study.grammar.replace(builtins=builtins)))
    breeder, rules = Breeder(grammar, 20), random_rules(grammar, 20, max_size=20)
    with seeded("test"):
        for _ in range(150):
            mother, father = random.sample(rules, 2)
            rules += filter(
                None, [breeder.cross(mother, father), breeder.mutate(mother), breeder.tune(father)]
            )
    assert len(set(rules)) > 150
    for rule in set(rules):
        assert rule.size <= 20 and grammar.parse(str(rule)) == rule
        nodes = [node for _, tree in rule.evolved() for node in tree.walk()]
        assert {node.symbol for node in nodes} <= set(grammar.searched)
        assert all(0 <= node.value <= 1 for node in nodes if node.symbol.type == "share")


def test_breeding_leaves_pythons_generator_alone(irrigation):
    state = random.getstate()
    assert random_rules(irrigation, 20, seed=3) == random_rules(irrigation, 20, seed=3)
    assert random.getstate() == state


def test_the_search_keeps_to_the_papers_grammar(irrigation):
    names = "self alt rand pseu heur util up down inc + - * / argmax argmin"
    assert {symbol.name for symbol in irrigation.searched} == set(names.split())


@pytest.mark.parametrize(
    ("text", "simple"),
    [
        ("argmax(util + rand)", "argmax(rand + util)"),
        ("argmin(rand - util + alt - alt)", "argmax(util - rand)"),
        ("argmax(self + self)", "argmax(self)"),
        ("argmin(up - up - alt)", "argmax(alt)"),
        ("argmax(up * (alt * down))", "argmax(alt * down * up)"),
        ("argmax(inc + rand * (up - up))", "argmax(inc)"),
        ("argmax(rand + util - util)", "argmax(rand)"),
        ("argmax(rand - rand)", "argmax(rand - rand)"),
        ("argmax(rand + rand)", "argmax(rand + rand)"),
        ("argmax(up * heur - up * heur)", "argmax(heur * up - heur * up)"),
        ("argmax(up / up)", "argmax(up / up)"),
    ],
)
def test_simplification_knows_which_factors_are_random(irrigation, text, simple):
    assert str(Simplifier(irrigation)(irrigation.parse(text))) == simple


def formulas():
    leaves = st.sampled_from(["wealth", "risk", "age", "0", "1", "2", "-1"])
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds("({} {} {})".format, inner, st.sampled_from("+-*"), inner)
            | st.builds("if({} {} {}, {}, {})".format, inner, st.sampled_from("<>"), inner, inner, inner)
        ),
        max_leaves=8,
    )


def value(node, names):
    if not node.args:
        return names[node.label] if node.value is None else node.value
    a, b, *rest = (value(argument, names) for argument in node.args)
    if rest:
        return b if a else rest[0]
    return {"+": a + b, "-": a - b, "*": a * b, "<": a < b, ">": a > b}[node.label]


@SEEDED
@given(formulas())
def test_simplification_keeps_the_value_and_never_grows(numbers, text):
    simplify = Simplifier(numbers)
    rule = numbers.parse(text)
    simple = simplify(rule)
    assert simple.size <= rule.size
    for point in itertools.product([-2, 3], [0, 5], [1, 7]):
        names = dict(zip(["wealth", "risk", "age"], point, strict=True))
        assert value(simple.trees[0], names) == value(rule.trees[0], names)


def test_a_type_that_nothing_produces_is_named(study_of):
    code = """to go
      ; @EMD @EvolveNextLine @return-type=move
      fd 1
    end
    ; @EMD @Operator @return-type=move @parameter-type=lenght
    to advance [ x ] fd x end
    ; @EMD @Factor @return-type=length
    to-report one report 1 end"""
    [problem] = Grammar(study_of(code)).problems()
    assert '"lenght". Did you mean "length"?' in problem


def test_an_unknown_factor_in_the_study_is_refused(planted):
    with pytest.raises(StudyError, match='Did you mean "whim"'):
        Grammar(planted.replace(grammar={"factors": ["whin"]})).problems()
