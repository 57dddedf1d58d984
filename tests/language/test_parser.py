import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge.errors import CompileError, UnsupportedError
from pybridge.language import tree
from pybridge.language.limits import MAX_DEPTH
from pybridge.language.model import model_from_code
from pybridge.language.parser import parse_command, parse_procedure, parse_program, parse_reporter
from pybridge.language.primitives import all_primitives

CODE = """extensions [table]
globals [g] breed [wolves wolf] wolves-own [fat] directed-link-breed [roads road]
to outer inner end
to inner set pcolor red if g [ outer ] end
to-report twice [x] report 2 * x end"""
PROGRAM = parse_program(model_from_code(CODE))


def show(node):
    match node:
        case tree.Call(name=name, args=args, breed=breed):
            return f"({' '.join([name + (f':{breed}' if breed else ''), *map(show, args)])})"
        case tree.ProcedureCall(name=name, args=args):
            return f"<{' '.join([name, *map(show, args)])}>"
        case tree.Lambda(inputs=inputs, body=body):
            return f"{{{len(inputs)} {show(body)}}}"
        case tree.ReporterBlock(body=body):
            return f"[{show(body)}]"
        case tree.Variable(scope=scope, name=name):
            return f"{scope}.{name}"
        case tree.LocalRef(local=local):
            return local.name
    return repr(node.value)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("1 - 2 - g * 3", "(- (- 1.0 2.0) (* observer.g 3.0))"),
        ("twice 1 + (- 2)", "(+ <twice 1.0> (unary-minus 2.0))"),
        ("[fat] of one-of WOLVES", "(of [breed.fat] (one-of (turtles:wolves)))"),
        ("[count my-in-roads] of wolf 1", "(of [(count (my-in-links:roads))] (turtle:wolves 1.0))"),
        ("(se [1 [red]] nobody g)", "(sentence (1.0, (15.0,)) None observer.g)"),
        ("(map word g g)", "(map {2 (word _0 _1)} observer.g observer.g)"),
        ("filter [x -> x] table:keys g", "(filter {1 x} (table:keys observer.g))"),
    ],
)
def test_trees(code, expected):
    (report,) = parse_reporter(PROGRAM, code).body.body
    assert show(report.args[0]) == expected


def test_kinds_of_agent_spread_through_calls_and_narrow_along_a_block():
    assert [procedure.agents for procedure in PROGRAM.procedures.values()] == ["-TP-", "-TP-", "OTPL"]
    block = parse_command(PROGRAM, "ask g [ show 1 outer fd 1 show 2 ]").body.body[0].args[1]
    assert block.steps == ("-TPL", "-TP-", "-T--", "-T--")


def test_a_string_sees_inputs_and_the_lets_that_no_closure_uses():
    body = parse_command(PROGRAM, 'let a 1 let b 2 set g [-> b] run "" let c 3', ["x"]).body.body
    assert [local.name for local in body[3].visible] == ["x", "a"]


def test_a_procedure_is_parsed_in_its_place_and_leaves_the_program_alone():
    before = PROGRAM.procedures["twice"]
    assert parse_procedure(PROGRAM, "to-report twice [x] report xcor end", "f.nls", 9).agents == "-T--"
    assert PROGRAM.procedures["twice"] is before and before.agents == "OTPL"
    with pytest.raises(CompileError, match=r"NOPE.*f\.nls, line 10"):
        parse_procedure(PROGRAM, "to outer\n nope end", "f.nls", 9)


DECLARATION_ERRORS = [
    "globals [a a]",
    "globals [a] globals [b]",
    "globals [count]",
    "globals [a] turtles-own [a]",
    "turtles-own [xcor]",
    "breed [ants]",
    "ants-own [a]",
    "breed [ants ant] to ants-here end",
    "to a end to a end",
    "globals [a] to b [a] end",
    "to b [a a] end",
    "to a fd 1",
    "to a end globals [b]",
    "fd 1",
    "to-report a stop end",
    "to-report a ask turtles [ report 1 ] end",
    "to a crt 1 b end to b fd 1 end",
]


@pytest.mark.parametrize("code", DECLARATION_ERRORS)
def test_declaration_errors_are_netlogos(code, netlogo, load_code, request):
    if netlogo.dialect == 7 and code in ("to a end globals [b]", "to-report a stop end"):
        request.applymarker(pytest.mark.xfail(reason="The parser words this as 6.4 does.", strict=True))
    with pytest.raises(CompileError) as theirs:
        load_code(code, "netlogo")
    with pytest.raises(CompileError) as ours:
        parse_program(model_from_code(code), netlogo.dialect)
    assert ours.value.message == theirs.value.message


@pytest.mark.parametrize(
    ("code", "name"), [("\nextensions [gis]", "gis"), ("to a\nhubnet-reset end", "hubnet-reset")]
)
def test_refuses_by_name(code, name):
    with pytest.raises(UnsupportedError, match=rf"{name}.*model\.nlogo, line 2"):
        parse_program(model_from_code(code))


def test_only_netlogo_7_has_its_new_forms():
    code = "to a let [b [c]] [1 [2]] set-topology true true end"
    assert parse_program(model_from_code(code, 7)).procedures["a"].body.body
    with pytest.raises(CompileError):
        parse_program(model_from_code(code, 6))


@pytest.mark.parametrize(
    "nest",
    [
        lambda n: "show g" + " + g" * n,
        lambda n: "show " + "(" * n + "1" + ")" * n,
        lambda n: "(" * n + "tick" + ")" * n,
        lambda n: "show " + "twice " * n + "1",
        lambda n: "if g [ " * n + "]" * n,
        lambda n: "show " + "[-> " * n + "1" + "]" * n,
    ],
)
def test_deep_code_parses_up_to_the_limit_and_is_refused_past_it(nest):
    assert parse_command(PROGRAM, nest(MAX_DEPTH // 2 - 5)).body.body
    with pytest.raises(CompileError, match="nested at most"):
        parse_command(PROGRAM, nest(MAX_DEPTH * 40))


COMMON = '[ [ [ ] ] ] ( ( ) ) -> - x x y g 1 2 "s" true let set of with map foreach ifelse ask turtles'
RARE = 'to to-report end globals breed wolves-own extensions __includes twice outer fat ; \n " { , 1e \\ é'
WORDS = st.sampled_from(COMMON.split()) | st.sampled_from([*RARE.split(" "), *all_primitives(7)])


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(WORDS, max_size=14).map(" ".join) | st.text(max_size=20), st.sampled_from([6, 7]))
def test_any_text_gives_a_tree_or_a_located_error(code, dialect):
    for parse in (
        lambda: parse_command(PROGRAM, code),
        lambda: parse_reporter(PROGRAM, code, ["x"], "-T--"),
        lambda: parse_program(model_from_code(code, dialect)),
        lambda: parse_program(model_from_code(f"{CODE} to a {code} end", dialect)),
    ):
        try:
            assert isinstance(parse(), tree.Procedure | tree.Program)
        except (CompileError, UnsupportedError) as error:
            assert error.place is not None


def test_who_may_run_a_procedure_passes_up_a_chain_of_calls():
    chain = " ".join(f"to p{n} p{n + 1} end" for n in range(50))
    program = parse_program(model_from_code(f"{chain} to p50 fd 1 end to other-one p0 end"))
    assert {procedure.agents for procedure in program.procedures.values()} == {"-T--"}
