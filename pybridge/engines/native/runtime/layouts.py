"""The layout commands, with their arithmetic in NetLogo's order."""

from typing import cast

from pybridge.engines.native.kernel.api import Array, Record, Tag, at, inline, scratch, size_of
from pybridge.engines.native.kernel.intrinsics import sqrt
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import AgentSet, Link, List, Turtle
from pybridge.engines.native.runtime.agentsets import count_members, in_random_order, members, shuffled, tidy
from pybridge.engines.native.runtime.angles import cosine, direction_of, sine, squashed
from pybridge.engines.native.runtime.chance import next_double
from pybridge.engines.native.runtime.complaints import check_kind
from pybridge.engines.native.runtime.control import error, poll, unsupported
from pybridge.engines.native.runtime.heap import allocate
from pybridge.engines.native.runtime.linking import EITHER, far_end, links_at
from pybridge.engines.native.runtime.movement import BEYOND_THE_EDGE, step
from pybridge.engines.native.runtime.placement import place, turn_to
from pybridge.engines.native.runtime.tickets import first_ticket, take_ticket
from pybridge.engines.native.runtime.topology import can_reach
from pybridge.engines.native.runtime.vectors import new_list, numbers_in, push
from pybridge.engines.native.runtime.world import world

TUTTE_LONGEST_MOVE = 100.0


@inline
def zeros(count: int) -> Array[float]:
    return numbers_in(new_list(count))


@inline
def within(x: float, low: float, high: float) -> float:
    return high if x > high else low if x < low else x


def number_members(agents: AgentSet) -> int:
    """Give each a ticket, and report the first."""
    first = first_ticket()
    for agent in members(agents):
        take_ticket(cast(Turtle | Link, agent))
    return first


def place_inside(turtle: Turtle, x: float, y: float) -> None:
    if x != x or y != y:
        raise unsupported("This layout gives a turtle no position, and the native engine does not follow.")
    place(
        turtle,
        within(x, float(world.min_pxcor), float(world.max_pxcor)),
        within(y, float(world.min_pycor), float(world.max_pycor)),
    )


@primitive("layout-circle")
def layout_circle(nodes: List | AgentSet, radius: float) -> None:
    if isinstance(nodes, List):
        on_circle(nodes, radius)
    elif nodes.kind != Tag.TURTLE:
        raise error("Patches are immovable.")
    else:
        # One at a time, since an edge may end it before all the random numbers are drawn.
        count, index = count_members(nodes), 0
        for turtle in shuffled(nodes):
            put_on_circle(cast(Turtle, turtle), index * 360.0 / count, radius)
            index += 1


def on_circle(nodes: List, radius: float) -> None:
    for index in range(len(nodes)):
        node = nodes[index]
        if isinstance(node, Turtle):
            put_on_circle(node, index * 360.0 / len(nodes), radius)


def put_on_circle(turtle: Turtle, heading: float, radius: float) -> None:
    x, y = float(world.min_pxcor + world.width // 2), float(world.min_pycor + world.height // 2)
    direction = scratch(float, 2)
    direction_of(heading, direction)
    if not can_reach(x + radius * squashed(direction[0]), y + radius * squashed(direction[1])):
        raise error("Cannot access patches beyond the limits of current world.")
    place(turtle, x, y)
    turn_to(turtle, heading)
    if not step(turtle, radius):
        raise error(BEYOND_THE_EDGE)


class Forces(Record):
    """For each node of a spring layout, by its place in `nodes`."""

    nodes: List
    degree: Array[float]
    east: Array[float]
    north: Array[float]


@primitive("layout-spring")
def layout_spring(nodes: AgentSet, links: AgentSet, spring: float, length: float, repulsion: float) -> None:
    check_kind(nodes, Tag.TURTLE)
    check_kind(links, Tag.LINK)
    forces = at(Forces, allocate(size_of(Forces)))
    forces.nodes = in_random_order(nodes)
    count = len(forces.nodes)
    forces.degree, forces.east, forces.north = zeros(count), zeros(count), zeros(count)
    pull_along_links(forces, links, spring, length)
    push_apart(forces, repulsion)
    if count > 1:
        nudge = (world.width + world.height) / 1e10
        forces.east[0] += next_double() * nudge - nudge / 2
        forces.north[0] += next_double() * nudge - nudge / 2
    limit = (world.width + world.height) / 50
    for index in range(count):
        turtle = cast(Turtle, forces.nodes[index])
        east, north = within(forces.east[index], -limit, limit), within(forces.north[index], -limit, limit)
        place_inside(turtle, turtle.xcor + east, turtle.ycor + north)


def pull_along_links(forces: Forces, links: AgentSet, spring: float, length: float) -> None:
    first, degree = first_ticket(), forces.degree
    for node in forces.nodes:
        take_ticket(cast(Turtle, node))
    for agent in members(links):
        link = cast(Link, agent)
        if link.end1.ticket >= first:
            degree[link.end1.ticket - first] += 1.0
        if link.end2.ticket >= first:
            degree[link.end2.ticket - first] += 1.0
    for agent in members(links):
        end1, end2 = cast(Link, agent).end1, cast(Link, agent).end2
        one, two = end1.ticket - first, end2.ticket - first
        share = max(((degree[one] if one >= 0 else 0.0) + (degree[two] if two >= 0 else 0.0)) / 2, 1.0)
        across, up = end2.xcor - end1.xcor, end2.ycor - end1.ycor
        distance = sqrt(across * across + up * up)
        force = spring * (distance - length) / share
        east = spring * length / share if distance == 0 else force * across / distance
        north = 0.0 if distance == 0 else force * up / distance
        if one >= 0:
            forces.east[one] += east
            forces.north[one] += north
        if two >= 0:
            forces.east[two] -= east
            forces.north[two] -= north


def push_apart(forces: Forces, repulsion: float) -> None:
    count, degree, easts, norths = len(forces.nodes), forces.degree, forces.east, forces.north
    x, y, push_east, push_north = zeros(count), zeros(count), zeros(count), zeros(count)
    for index in range(count):
        x[index], y[index] = cast(Turtle, forces.nodes[index]).xcor, cast(Turtle, forces.nodes[index]).ycor
    for one in range(count):
        poll()
        x1, y1, degree1 = x[one], y[one], degree[one]
        # The roots and divisions have a loop to themselves, in which the processor does several at once.
        for two in range(one + 1, count):
            across, up = x[two] - x1, y[two] - y1
            distance = sqrt(across * across + up * up)
            force = repulsion / (distance * distance) / max((degree1 + degree[two]) / 2, 1.0)
            push_east[two], push_north[two] = force * across / distance, force * up / distance
        east, north = easts[one], norths[one]
        for two in range(one + 1, count):
            if x[two] == x1 and y[two] == y1:
                angle, force = 360 * next_double(), repulsion / max((degree1 + degree[two]) / 2, 1.0)
                push_east[two], push_north[two] = force * sine(angle), force * cosine(angle)
            east -= push_east[two]
            north -= push_north[two]
            easts[two] += push_east[two]
            norths[two] += push_north[two]
        easts[one], norths[one] = east, north


@primitive("layout-tutte")
def layout_tutte(nodes: AgentSet, links: AgentSet, radius: float) -> None:
    check_kind(nodes, Tag.TURTLE)
    check_kind(links, Tag.LINK)
    first, anchors = number_members(nodes), new_list(0)
    for agent in members(links):
        for index in range(2):
            end = cast(Link, agent).end2 if index else cast(Link, agent).end1
            if end.ticket < first:
                take_ticket(end)
                push(anchors, end)
    on_circle(anchors, radius)
    number_members(links)
    turtles = in_random_order(nodes)
    x, y = zeros(len(turtles)), zeros(len(turtles))
    for index in range(len(turtles)):
        poll()
        turtle, sum_x, sum_y, count = cast(Turtle, turtles[index]), 0.0, 0.0, 0.0
        for agent in shuffled(world.links):
            link = cast(Link, agent)
            if link.ticket >= first and (link.end1 is turtle or link.end2 is turtle):
                sum_x += far_end(link, turtle).xcor
                sum_y += far_end(link, turtle).ycor
                count += 1.0
        x[index] = within(sum_x / count - turtle.xcor, -TUTTE_LONGEST_MOVE, TUTTE_LONGEST_MOVE) + turtle.xcor
        y[index] = within(sum_y / count - turtle.ycor, -TUTTE_LONGEST_MOVE, TUTTE_LONGEST_MOVE) + turtle.ycor
    for index in range(len(turtles)):
        place_inside(cast(Turtle, turtles[index]), x[index], y[index])


@primitive("layout-radial")
def layout_radial(nodes: AgentSet, links: AgentSet, root: Turtle) -> None:
    check_kind(nodes, Tag.TURTLE)
    check_kind(links, Tag.LINK)
    # Breadth first, so that the children of node i are those from children[i] up to children[i + 1].
    tree, room = new_list(0), len(tidy(nodes)) + 2
    children, depth = zeros(room), zeros(room)
    first = number_members(nodes)
    number_members(links)
    reached = first_ticket()
    take_ticket(root)
    push(tree, root)
    count = 0
    while count < len(tree):
        parent = cast(Turtle, tree[count])
        children[count] = float(len(tree))
        for link in links_at(parent, None, EITHER):
            if link.ticket >= first and first <= far_end(link, parent).ticket < reached:
                take_ticket(far_end(link, parent))
                depth[len(tree)] = depth[count] + 1
                push(tree, far_end(link, parent))
        count += 1
    children[count] = float(count)

    x, y = (world.min_pxcor + world.max_pxcor) / 2, (world.min_pycor + world.max_pycor) / 2
    gap = min(world.max_pxcor - x, world.max_pycor - y) / max(depth[count - 1] + 0.2, 1.0)
    headings = share_the_circle(children, count)
    for index in range(count):
        turtle = cast(Turtle, tree[index])
        turn_to(turtle, headings[index])
        place(turtle, x, y)
        step(turtle, depth[index] * gap)


def share_the_circle(children: Array[float], count: int) -> Array[float]:
    """The middle of each node's arc, which its children divide by their weights."""
    weight, start, end, middle = zeros(count), zeros(count), zeros(count), zeros(count)
    for back in range(count):
        node = count - 1 - back
        weight[node] = children[node + 1] - children[node] + 1
        for child in range(int(children[node]), int(children[node + 1])):
            weight[node] = max(weight[node], weight[child] * 0.8)
    end[0] = 360.0
    for node in range(count):
        middle[node], total, edge = (start[node] + end[node]) / 2, 0.0, start[node]
        for child in range(int(children[node]), int(children[node + 1])):
            total += weight[child]
        for child in range(int(children[node]), int(children[node + 1])):
            start[child] = edge
            end[child] = edge = edge + (end[node] - start[node]) * weight[child] / total
    return middle
