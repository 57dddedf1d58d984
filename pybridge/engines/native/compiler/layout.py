"""Where each of a program's variables lives."""

from collections.abc import Iterable
from itertools import chain

from pybridge.engines.native.kernel.api import Record, Tag
from pybridge.engines.native.records import Link, Patch, Turtle
from pybridge.engines.native.runtime.world import MOST_GLOBALS
from pybridge.errors import UnsupportedError
from pybridge.language.tree import Breed, Program

RECORDS: dict[Tag, type[Record]] = {Tag.TURTLE: Turtle, Tag.PATCH: Patch, Tag.LINK: Link}


class Layout:
    """Positions are in words. An agent has room for all breeds' variables, so `set breed` moves nothing."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.globals = {name: index for index, name in enumerate(program.widget_globals + program.globals)}
        if len(self.globals) > MOST_GLOBALS:
            raise UnsupportedError(f"The native engine takes at most {MOST_GLOBALS:,} global variables.")
        self.slots = {
            Tag.TURTLE: _after(Turtle, program.turtles_own, program.breeds.values()),
            Tag.PATCH: _after(Patch, program.patches_own, ()),
            Tag.LINK: _after(Link, program.links_own, program.link_breeds.values()),
        }

    def words(self, kind: Tag) -> int:
        return len(RECORDS[kind].FIELDS) + len(self.slots[kind])

    def owned(self, kind: Tag, breed: Breed) -> list[bool]:
        """For each word of an agent of the breed, whether it has that variable."""
        names = {
            *breed.variables,
            *(self._program.turtles_own if kind is Tag.TURTLE else self._program.links_own),
        }
        return [True] * len(RECORDS[kind].FIELDS) + [name in names for name in self.slots[kind]]


def _after(record: type[Record], shared: list[str], breeds: Iterable[Breed]) -> dict[str, int]:
    names = dict.fromkeys(chain(shared, *(breed.variables for breed in breeds)))
    return {name: index for index, name in enumerate(names, len(record.FIELDS))}


def field_name(variable: str) -> str:
    """The field of an agent's record that holds a built-in variable."""
    return variable.replace("-", "_").rstrip("?")
