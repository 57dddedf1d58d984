"""Lets `set xs replace-item i xs x` change the list in place, so that it takes constant time.

The list that such a command makes is marked as owned by its variable. Any reading of the variable that could
keep the list drops the mark, and the next change then makes a copy. The mark is in the list's `store`.
"""

from pybridge.engines.native.kernel.api import address, at, inline, null
from pybridge.engines.native.records import List, Store, Value
from pybridge.engines.native.runtime.list_editing import replace_item

# A list is lent while the new item is worked out, which may itself read or change the variable.
OWNED, LENT = 1, 2


@inline
def share(value: Value) -> None:
    if isinstance(value, List) and OWNED <= address(value.store) <= LENT:
        value.store = null(Store)


@inline
def lend(value: Value) -> None:
    if isinstance(value, List) and address(value.store) == OWNED:
        value.store = at(Store, LENT)
    else:
        share(value)


def replace_in_variable(index: int, items: List | str, value: Value) -> List | str:
    if isinstance(items, List) and address(items.store) == LENT and 0 <= index < len(items):
        items[index], items.store = value, at(Store, OWNED)
        return items
    result = replace_item(index, items, value)
    if isinstance(result, List):
        result.store = at(Store, OWNED)
    return result
