"""Number some turtles or links for a moment, to find each in a set in one step.

Tickets only rise. So an agent is among those numbered since `first_ticket` if its ticket is at least that.
"""

from pybridge.engines.native.kernel.api import Record, inline, static
from pybridge.engines.native.records import Link, Turtle


class Tickets(Record):
    last: int


tickets = static(Tickets)


@inline
def first_ticket() -> int:
    return tickets.last + 1


@inline
def take_ticket(agent: Turtle | Link) -> None:
    tickets.last += 1
    agent.ticket = tickets.last
