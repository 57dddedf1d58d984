"""A model's cached code is used only for the very same model, and behaves as newly compiled code does."""

import secrets

import pytest

import pybridge
from pybridge.engines.native import objects
from pybridge.language.model import model_from_code

CODE = """breed [ cats cat ] ; {}
to-report odd [ n ] report ifelse-value n = 0 [ false ] [ even (n - 1) ] end
to-report even [ n ] report ifelse-value n = 0 [ true ] [ odd (n - 1) ] end
to-report things create-cats 2 report (list count cats [ 1 [ true "\\"é" ] nobody ]) end
to fail
  print item 3 things end"""


def test_a_second_load_compiles_nothing_and_answers_alike(monkeypatch):
    model = model_from_code(CODE.format(secrets.token_hex()))
    for _ in range(2):
        with pybridge.load(model, "native") as world:
            assert world.report("(list even 4 odd 4 things)") == [True, False, [2, [1, [True, '"é'], None]]]
            with pytest.raises(pybridge.RunError, match=r"element 3 .*model.nlogo, line 6"):
                world.command("fail")
        monkeypatch.delattr(objects, "compile_program", raising=False)


def test_a_changed_include_is_compiled_again(tmp_path):
    for number in (1, 2):
        (tmp_path / "part.nls").write_text(f"to-report answer report {number} end")
        model = model_from_code('__includes [ "part.nls" ]', path=tmp_path / "model.nlogo")
        with pybridge.load(model, "native") as world:
            assert world.report("answer") == number
