"""Errors that many primitives share. In a message, `{NAME}` stands for the primitive that is running."""

from pybridge.engines.native.host.text import NAME, mask_of, name_of_kinds, name_of_types
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.records import Agent, AgentSet, Link, Patch, Turtle, Value
from pybridge.engines.native.runtime.control import error
from pybridge.language.primitives import Type

__all__ = ["NAME"]

BOOLEAN = mask_of([Tag.BOOLEAN])
STRING = mask_of([Tag.STRING])
TURTLES, LINKS = Type.TURTLES.value, Type.LINKS.value
TABLE = mask_of([Tag.TABLE])
ARRAY = mask_of([Tag.ARRAY])
TURTLE = mask_of([Tag.TURTLE])
LINK = mask_of([Tag.LINK])
AGENT = mask_of([Tag.TURTLE, Tag.PATCH, Tag.LINK])


def wrong_type(wanted: int, value: Value) -> Exception:
    """`wanted` is a `text.mask_of` the tags that would do."""
    if value is None:
        raise error(f"{NAME} expected input to be {name_of_types(wanted)} but got NOBODY instead.")
    raise error(
        f"{NAME} expected input to be {name_of_types(wanted)} but got the {value:type} {value!r} instead."
    )


def extension_error(message: str) -> Exception:
    raise error(f"Extension exception: {message}")


def wrong_for_extension(wanted: int, value: Value) -> Exception:
    if wanted == TABLE or wanted == ARRAY:
        raise extension_error(f"not a table: {value}" if wanted == TABLE else f"not an array: {value}")
    got = "NOBODY" if value is None else f"the {value:type} {value} instead."
    raise extension_error(f"Expected this input to be {name_of_types(wanted)} but got {got}")


def wrong_agent(allowed: int, agent: Value) -> Exception:
    raise error(f"this code can't be run by {name_of_kinds(allowed, agent)}")


def cannot_read(owners: int, agent: Value) -> Exception:
    if owners == TURTLE | LINK:
        raise error("A patch can't access a turtle or link variable without specifying which agent.")
    reader = "a link" if isinstance(agent, Link) else "A patch" if isinstance(agent, Patch) else "A turtle"
    owner = "turtle" if owners == TURTLE else "link" if owners == LINK else "patch"
    end = "" if isinstance(agent, Link) else "."
    raise error(f"{reader} can't access a {owner} variable without specifying which {owner}{end}")


def kind_name(agent: Agent) -> str:
    return "patch" if isinstance(agent, Patch) else agent.breed.singular


def dead_agent(agent: Agent) -> Exception:
    raise error(f"That {kind_name(agent)} is dead.")


def not_a_condition(agent: Agent, value: Value) -> Exception:
    raise error(f"{NAME} expected a true/false value from {agent}, but got {value} instead.")


def not_owned(agent: Turtle | Link) -> Exception:
    raise error(f"{agent.breed.plural:upper} breed does not own variable {NAME}")


def wrong_type_on_set(agent: Agent, wanted: str, value: Value) -> Exception:
    raise error(f"can't set {kind_name(agent)} variable {NAME} to non-{wanted} {value}")


def check_kind(agents: AgentSet, kind: int) -> None:
    """An input must be a set of turtles, or of links."""
    if agents.kind != kind:
        raise wrong_type(TURTLES if kind == Tag.TURTLE else LINKS, agents)
