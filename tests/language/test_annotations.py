import pytest

from pybridge.language.annotations import AnnotationError, read_annotations
from pybridge.language.model import model_from_code

CODE = """extensions [gis] __includes ["Parts.nls"]
; Mail emd@example.org, or see the @EMD notes.
to choose
  set heading
    ;; @emd @Evolve Next Line @Factors-File="Parts.nls" @RETURN-TYPE = Angle

    random 360 ; at first
  show "; @EMD @Factor"
end
; @EMD @Factor @return-type=angle
to-report elsewhere report 1 end
"""
PARTS = """;@EMD @Factor @return-type=angle @symbol=N
; Straight up.
to-report North report 0 end
; @EMD @operator @return-type=angle @parameter-type=angle @parameter-type=angle @structure=+, - @interaction
to-report minus [a b] report a - b end
"""


@pytest.fixture
def model(tmp_path):
    (tmp_path / "Parts.nls").write_text(PARTS)
    return model_from_code(CODE, path=tmp_path / "m.nlogo")


def test_finds_the_line_that_evolves(model):
    (site,) = read_annotations(model).sites
    assert (site.return_type, site.file, site.line, site.original) == ("angle", "m.nlogo", 7, "random 360")
    assert (site.procedure, site.first_line) == ("choose", 3)
    assert site.procedure_source("north") == "\n".join(CODE.split("\n")[2:9]).replace("random 360", "north")


def test_takes_factors_from_the_factors_file(model):
    north, minus = read_annotations(model).factors
    assert (north.name, north.is_operator, north.tags) == ("north", False, {"symbol": "N"})
    assert (minus.parameter_types, minus.structure) == (("angle", "angle"), (1, -1))
    assert minus.is_operator and minus.interaction and str(minus.place) == "Parts.nls, line 5"


def test_still_reads_them_once_the_includes_are_pasted_in(model):
    assert [factor.name for factor in read_annotations(model.inlined()).factors][-2:] == ["north", "minus"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("; @EMD @Facter @return-type=a\nto x end", "Did you mean @factor"),
        ("; @EMD @Factor @retrun-type=a\nto x end", "Did you mean @return-type"),
        ("; @EDM @Factor @return-type=a\nto x end", "must start with @EMD"),
        ("; @EMD @Factor\nto x end", "needs one @return-type"),
        ("; @EMD @Factor @return-type=a\nto x [n] end", "1 input"),
        ("; @EMD @Factor @return-type=a\nglobals []", "above a procedure"),
        ("; @EMD @Operator @return-type=a @parameter-type=a @structure=+,-\nto x [n] end", "@structure"),
        ("to x ; @EMD @EvolveNextLine @return-type=a\nend", "inside a procedure"),
        ("to x ; @EMD @EvolveNextLine @return-type=a\nif true [\n]\nend", "whole reporter or command"),
        ('to x ; @EMD @EvolveNextLine @return-type=a @Factors-File="f.nls"\ntick\nend', "does not include"),
    ],
)
def test_names_each_mistake_and_its_line(code, message):
    model = model_from_code(code)
    with pytest.raises(AnnotationError, match=f"{message}.*line 1"):
        read_annotations(model)
    assert len(read_annotations(model, strict=False).problems) == 1
