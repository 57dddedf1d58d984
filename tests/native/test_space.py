"""What must hold in every world. tests/agreement/ has NetLogo's own answers."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import pybridge
from pybridge.errors import UnsupportedError
from pybridge.language.model import model_from_code

CODE = """
patches-own [heat]
to build [bounds wraps seed]
  clear-all
  resize-world item 0 bounds item 1 bounds item 2 bounds item 3 bounds
  __change-topology first wraps last wraps
  random-seed seed
  create-turtles 20 [ setxy random-xcor random-ycor right random-float 1 ]
  ask patches [ set heat random-float 1 ]
end
"""
below, above = st.integers(-7, 0), st.integers(0, 7)
worlds = st.fixed_dictionaries(
    {
        "bounds": st.tuples(below, above, below, above).map(list),
        "wraps": st.lists(st.booleans(), min_size=2, max_size=2),
        "seed": st.integers(0, 1000),
    }
)
quick = settings(max_examples=60, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def world():
    with pybridge.load(model_from_code(CODE), "native") as loaded:
        yield loaded


@quick
@given(worlds, st.floats(0, 12))
def test_in_radius_and_a_full_cone_find_exactly_those_within_the_distance(world, shape, reach):
    world.command("build bounds wraps seed", **shape)
    assert world.report(
        """all? turtles [
          turtles in-radius reach = turtles with [distance myself <= reach] and
          patches in-radius reach = patches with [distance myself <= reach] and
          turtles in-cone reach 360 = turtles in-radius reach ]""",
        reach=reach,
    )


@quick
@given(worlds, st.floats(-40, 40))
def test_a_turtle_is_always_listed_on_the_one_patch_under_it(world, shape, stride):
    world.command("build bounds wraps seed", **shape)
    world.command("ask turtles [ forward stride left 77 jump stride ]", stride=stride)
    assert world.report("all? turtles [ patch-here = patch xcor ycor and member? self turtles-here ]")
    assert world.report("sum [count turtles-here] of patches") == 20


@quick
@given(worlds, st.floats(0, 1))
def test_diffusion_keeps_the_total(world, shape, share):
    world.command("build bounds wraps seed", **shape)
    before = world.report("sum [heat] of patches")
    world.command("diffuse heat share diffuse4 heat share", share=share)
    assert world.report("sum [heat] of patches") == pytest.approx(before, rel=1e-12)


@quick
@given(st.floats(-1e300, 1e300), st.floats(-700, 700), st.floats(1e-3, 2.5))
def test_strict_functions_are_within_rounding_of_the_platforms(world, degrees, power, base):
    found = world.report("(list sin d cos d exp p ln b (b ^ (p / 10)))", d=degrees, p=power, b=base)
    angle = degrees * (math.pi / 180)
    expected = [math.sin(angle), math.cos(angle), math.exp(power), math.log(base), base ** (power / 10)]
    assert found == pytest.approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize(("mode", "name"), [("RGB", "map.jpg"), ("I;16", "map.png"), ("LA", "map.png")])
def test_an_image_that_java_may_read_otherwise_is_refused(load_code, tmp_path, mode, name):
    Image.new(mode, (3, 3)).save(tmp_path / name)
    world = load_code("", "native", path=tmp_path / "model.nlogo")
    with pytest.raises(UnsupportedError, match=f"only from PNG .* {name}"):
        world.command("import-pcolors name", name=name)
