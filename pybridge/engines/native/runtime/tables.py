"""The table and array extensions."""

from typing import cast

from pybridge.engines.native.kernel.api import address, at, inline, size_of
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import (
    AgentSet,
    AnonymousReporter,
    List,
    MutableArray,
    ReporterBlock,
    Table,
    Value,
    Vector,
)
from pybridge.engines.native.runtime.agentsets import new_set, shuffled
from pybridge.engines.native.runtime.comparison import is_nobody
from pybridge.engines.native.runtime.complaints import extension_error
from pybridge.engines.native.runtime.control import poll
from pybridge.engines.native.runtime.entries import clear_table, new_table, place_of, places, put, remove
from pybridge.engines.native.runtime.vectors import copy_items, copy_of, list_of, new_list, new_vector, push


@inline
def received(value: Value) -> Value:
    """An extension is given `nobody` for a dead agent."""
    return None if is_nobody(value) else value


@inline
def is_valid_key(key: Value) -> bool:
    return isinstance(key, float | str | bool) or (isinstance(key, List) and holds_valid_keys(key))


def holds_valid_keys(items: List) -> bool:
    poll()
    index = 0
    while index < len(items) and is_valid_key(items[index]):
        index += 1
    return index == len(items)


def valid_key(key: Value) -> Value:
    if not is_valid_key(key):
        raise extension_error(
            f"{key} is not a valid table key (a table key may only be a number, a string, true or false, "
            "or a list whose items are valid keys)"
        )
    return key


@primitive("table:make")
def table_make() -> Table:
    return new_table()


@primitive("table:clear")
def table_clear(table: Table) -> None:
    clear_table(table)


@primitive("table:length")
@inline
def table_length(table: Table) -> int:
    return table.living


@primitive("table:put")
def table_put(table: Table, key: Value, value: Value) -> None:
    put(table, valid_key(key), received(value))


@primitive("table:remove")
def table_remove(table: Table, key: Value) -> None:
    remove(table, received(key))


@primitive("table:has-key?")
def table_has_key(table: Table, key: Value) -> bool:
    return place_of(table, received(key)) >= 0


@primitive("table:get")
def table_get(table: Table, key: Value) -> Value:
    place = place_of(table, received(key))
    if place < 0:
        raise extension_error(f"No value for {key} in table.")
    return table[place + 1]


@primitive("table:get-or-default")
def table_get_or_default(table: Table, key: Value, default: Value) -> Value:
    place = place_of(table, received(key))
    return table[place + 1] if place >= 0 else received(default)


def column(table: Table, offset: int) -> List:
    result, count = new_list(table.living), 0
    for place in places(table):
        result[count] = table[place + offset]
        count += 1
    return result


@primitive("table:keys")
def table_keys(table: Table) -> List:
    return column(table, 0)


@primitive("table:values")
def table_values(table: Table) -> List:
    return column(table, 1)


@primitive("table:to-list")
def table_to_list(table: Table) -> List:
    result, count = new_list(table.living), 0
    for place in places(table):
        result[count] = list_of(table[place], table[place + 1])
        count += 1
    return result


@primitive("table:from-list")
def table_from_list(pairs: List) -> Table:
    table = new_table()
    for pair in pairs:
        if not isinstance(pair, List) or len(pair) < 2:
            raise extension_error(f"expected a two-element list: {pair}")
        put(table, pair[0], pair[1])
    return table


@primitive("table:counts")
def table_counts(items: List) -> Table:
    table = new_table()
    for item in items:
        place = place_of(table, item)
        if place < 0:
            put(table, item, 1.0)
        else:
            table[place + 1] = cast(float, table[place + 1]) + 1
    return table


def add_to_group(table: Table, key: Value, member: Value, kind: int) -> None:
    """The groups are agentsets of that kind, or lists if it is 0."""
    place = place_of(table, valid_key(key))
    if place < 0:
        put(table, key, new_set(kind, 0) if kind else new_list(0))
        place = len(table) - 2
    push(at(Vector, address(table[place + 1])), member)


@primitive("table:group-items")
@inline
def table_group_items(items: List, key_of: AnonymousReporter) -> Table:
    table = new_table()
    for item in items:
        add_to_group(table, key_of(item), item, 0)
    return table


@primitive("table:group-agents")
@inline
def table_group_agents(agents: AgentSet, key_of: ReporterBlock) -> Table:
    table = new_table()
    for agent in shuffled(agents):
        add_to_group(table, key_of(agent), agent, agents.kind)
    return table


@primitive("array:from-list")
def array_from_list(items: List) -> MutableArray:
    array = at(MutableArray, new_vector(size_of(MutableArray), len(items)))
    copy_items(array.items, items.items, len(items))
    return array


@primitive("array:to-list")
def array_to_list(array: MutableArray) -> List:
    return copy_of(array)


@primitive("array:length")
@inline
def array_length(array: MutableArray) -> int:
    return len(array)


@inline
def valid_index(array: MutableArray, index: int) -> int:
    if not 0 <= index < len(array):
        raise invalid_index(array, index)
    return index


def invalid_index(array: MutableArray, index: int) -> Exception:
    raise extension_error(f"{index} is not a valid index into an array of length {len(array)}")


@primitive("array:item")
@inline
def array_item(array: MutableArray, index: int) -> Value:
    return array[valid_index(array, index)]


@primitive("array:set")
@inline
def array_set(array: MutableArray, index: int, value: Value) -> None:
    array[valid_index(array, index)] = received(value)
