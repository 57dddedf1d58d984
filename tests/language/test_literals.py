import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pybridge.errors import CompileError, PybridgeError
from pybridge.language.literals import format_number, read_literal, to_netlogo
from pybridge.values import AgentSet, Link, Patch, Turtle

ATOMS = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.recursive(ATOMS, st.lists, max_leaves=8))
def test_a_written_value_reads_back(value):
    assert read_literal(to_netlogo(value)) == value


def test_numbers_print_as_in_netlogo():
    numbers = [3.0, -0.0, 0.001, 0.00012, 1e15, 1e16, 12345678.5, -2.5e-9]
    assert (
        " ".join(map(format_number, numbers))
        == "3 0 0.001 1.2E-4 1000000000000000 1.0E16 1.23456785E7 -2.5E-9"
    )


def test_writes_arrays_and_agents():
    assert to_netlogo([np.array([[1, 2]]), np.float32(0.5), np.True_]) == "[[[1 2]] 0.5 true]"
    assert to_netlogo([1, [Turtle(2)]]) == "(list 1 (list (turtle 2)))"


def test_netlogo_reads_what_is_written(netlogo, load_code):
    world = load_code("directed-link-breed [roads road]", "netlogo")
    world.command("crt 2 ask turtle 1 [ create-road-to turtle 0 ]")
    value = ['a"\\\n] die [', -1e-7, None, Link(1, 0, "roads"), AgentSet((Patch(-1, 2),))]
    assert world.report(to_netlogo(value)) == value


@pytest.mark.parametrize("value", [float("nan"), float("inf"), {"a": 1}, b"x", object()])
def test_refuses_what_netlogo_cannot_hold(value):
    with pytest.raises(PybridgeError):
        to_netlogo(value)


@pytest.mark.parametrize("text", ["", "1 2", "[1", "fd 1", "[" * 5000, "9" * 5000, "0" * 5000 + "x"], ids=len)
def test_refuses_anything_but_one_literal(text):
    with pytest.raises(CompileError):
        read_literal(text)
