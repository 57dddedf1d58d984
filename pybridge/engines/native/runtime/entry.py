"""What Python calls to run code and to move values in and out."""

from typing import cast

from pybridge.engines.native.kernel.api import (
    Array,
    Record,
    Trailing,
    address,
    at,
    export,
    hook,
    scratch,
    size_of,
    static,
)
from pybridge.engines.native.kernel.intrinsics import acquire_python, release_python
from pybridge.engines.native.records import FAILED, Closure, Code, List, Patch, Reporter, Value
from pybridge.engines.native.runtime.chance import copy_of_main, generators
from pybridge.engines.native.runtime.control import ask_python, attempt, control, error
from pybridge.engines.native.runtime.heap import allocate, collect_if_due, heap
from pybridge.engines.native.runtime.vectors import new_list, push, slice_of
from pybridge.engines.native.runtime.world import patch_inside, world

# How `enter` runs the code. A service runs on values that only Python knows of, so nothing is collected.
SERVICE, MAIN_RANDOMNESS, LOCAL_RANDOMNESS = range(3)
DOOR_WORDS = 16


class Door(Record):
    """Where Python leaves inputs. Code reads them all before it does anything else."""

    cells: Trailing[Value]


door = static(Door, DOOR_WORDS)


def enter(code: Code, closure: Closure, inputs: Array[Value], mode: int, stack_room: int) -> Value:
    """Run code without Python's lock. Python itself may have been called by running code."""
    base, thread, generator, paused = (
        control.stack_base,
        control.python_thread,
        control.generator,
        heap.paused,
    )
    roots = scratch(int, 2)
    roots[0], roots[1] = address(closure), address(inputs)
    if not base:
        control.stack_base = address(roots + 2)
        control.alarm = control.stack_limit = address(roots) - stack_room
    control.python_thread = release_python()
    heap.paused = mode == SERVICE
    collect_if_due()
    if mode != SERVICE:
        control.generator = copy_of_main(generators.spare) if mode == LOCAL_RANDOMNESS else generators.main
    result = control.result if attempt(code, closure, None, None, inputs) else cast(Value, FAILED)
    acquire_python(control.python_thread)
    control.stack_base, control.python_thread, control.generator, heap.paused = (
        base,
        thread,
        generator,
        paused,
    )
    return result


@hook
def call_host(request: str, count: int, inputs: Array[Value]) -> Value:
    collect_if_due()
    return ask_python(request, count, inputs)


@export
def new_entry(code: int, constants: List, arity: int) -> Reporter:
    """The closure through which a compiled unit is run."""
    closure = at(Reporter, allocate(size_of(Reporter)))
    closure.code, closure.constants, closure.arity = at(Code, code), constants.items, arity
    closure.source = ""
    return closure


@export
def split_rows(cells: List, rows: int, columns: int) -> List:
    result = new_list(rows)
    for row in range(rows):
        result[row] = slice_of(cells, row * columns, (row + 1) * columns)
    return result


@export
def join_rows(rows: List, columns: int) -> List:
    cells = new_list(len(rows) * columns)
    for index in range(len(rows)):
        row = rows[index]
        if not isinstance(row, List) or len(row) != columns:
            raise error(f"Expected lists of {columns} numbers each, but one is {row!r}.")
        for column in range(columns):
            cells[index * columns + column] = row[column]
    return as_numbers(cells)


@export
def as_numbers(values: Value) -> List:
    if not isinstance(values, List):
        raise error(f"Expected a list of numbers, but got {values!r}.")
    result = new_list(len(values))
    for index in range(len(values)):
        value = values[index]
        if isinstance(value, bool):
            result[index] = 1.0 if value else 0.0
        elif isinstance(value, float):
            result[index] = value
        else:
            raise error(f"Expected a list of numbers, but one item is {value!r}.")
    return result


@export
def keep(value: Value) -> None:
    push(world.kept, value)


@export
def keep_only(values: List) -> None:
    world.kept = values


@export
def find_patch(pxcor: int, pycor: int) -> Patch | None:
    inside = world.min_pxcor <= pxcor <= world.max_pxcor and world.min_pycor <= pycor <= world.max_pycor
    return patch_inside(pxcor, pycor) if inside else None
