"""The runtime's own data structures, held to plain Python ones."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pybridge
from pybridge.language.model import model_from_code

CODE = """breed [ cats cat ] breed [ dogs dog ]
globals [ edited ]
to-report editing [ place new ] set edited replace-item place edited new report new end
to-report kept-while-editing [ steps ]
  set edited range 12
  let kept [ ]
  foreach steps [ step ->
    let place first step mod 12
    let action item 1 step
    (ifelse
      action = 0 [ set kept lput edited kept ]
      action = 1 [ set kept lput but-first edited kept ]
      action = 2 [ set edited replace-item place edited editing 0 last step ]
      action = 3 [ set edited replace-item place edited sum edited ]
      [ set edited replace-item place edited last step ])
  ]
  report lput edited kept
end
to-report grown [ steps ]
  let lists (list [ ])
  foreach steps [ step ->
    let old item (first step mod length lists) lists
    let action item 1 step
    let new last step
    set lists lput (ifelse-value
      action = 0 [ lput new old ]
      action = 1 [ fput new old ]
      action = 2 [ sentence old n-values 9 [ new ] ]
      action = 3 [ (sentence new old new) ]
      empty? old [ old ]
      action = 4 [ but-first old ]
      [ but-last old ]) lists
  ]
  report lists
end
to live [ steps ]
  clear-turtles
  foreach steps [ step ->
    let chosen turtle first step
    (ifelse
      last step = 0 [ create-cats 3 ]
      chosen = nobody [ ]
      last step = 1 [ ask chosen [ die ] ]
      last step = 2 [ ask chosen [ set breed dogs ] ]
      last step = 3 [ ask chosen [ set breed cats ] ]
      [ ask cats [ ] ])
  ]
end"""

quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)
numbers = st.floats(allow_nan=False, allow_infinity=False)
values = st.recursive(st.none() | st.booleans() | numbers | st.text(), st.lists, max_leaves=30)


@pytest.fixture(scope="module")
def world():
    with pybridge.load(model_from_code(CODE), "native") as world:
        yield world


@quick
@given(values)
def test_a_value_comes_back_unchanged(world, value):
    assert repr(world.report("value", value=value)) == repr(value)


@quick
@given(st.integers(1, 20), st.integers(0, 20))
def test_an_array_comes_back_unchanged(world, rows, columns):
    array = np.random.default_rng(rows).normal(size=(rows, columns))
    assert np.array_equal(world.report_array("value", value=array), array)


@quick
@given(st.lists(numbers, max_size=100))
def test_sort(world, items):
    assert world.report("sort items", items=items) == sorted(items)


@quick
@given(st.lists(st.tuples(st.integers(-3, -1), st.integers(0, 5), st.integers(0, 99)), max_size=60))
def test_lists_that_share_memory_never_change(world, steps):
    lists = [[]]
    for source, action, new in steps:
        old = lists[source % len(lists)]
        lists.append([[*old, new], [new, *old], old + [new] * 9, [new, *old, new], old[1:], old[:-1]][action])
    assert world.report("grown steps", steps=steps) == lists


@quick
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 4)), max_size=80))
def test_breeds_follow_births_deaths_and_changes(world, steps):
    breeds = []
    for who, action in steps:
        if action == 0:
            breeds += ["cats"] * 3
        elif action < 4 and who < len(breeds) and breeds[who]:
            breeds[who] = [None, "dogs", "cats"][action - 1]
    world.command("live steps", steps=steps)
    for name in ("cats", "dogs"):
        members = [pybridge.Turtle(who) for who, breed in enumerate(breeds) if breed == name]
        assert world.report(f"list count {name} sort {name}") == [len(members), members]


@quick
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 5), st.integers(0, 99)), max_size=30))
def test_a_list_edited_in_place_never_changes_one_that_was_kept(world, steps):
    edited, kept = list(range(12)), []
    for place, action, new in steps:
        if action < 2:
            kept.append(edited[action:])
        else:
            edited[place] = sum(edited) if action == 3 else new
    assert world.report("kept-while-editing steps", steps=steps) == [*kept, edited]
