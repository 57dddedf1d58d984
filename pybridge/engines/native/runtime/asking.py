"""Primitives that have agents run a block: `ask`, `of`, `with` and their kin.

Names with a slash are the combinations that NetLogo's optimiser makes; see `compiler.rewrites`.
"""

from collections.abc import Iterator

from pybridge.engines.native.kernel.api import inline, null
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.records import Agent, AgentSet, CommandBlock, List, ReporterBlock, Value
from pybridge.engines.native.runtime.agentsets import add, count_members, members, new_set, shuffled, tidy
from pybridge.engines.native.runtime.complaints import dead_agent, not_a_condition
from pybridge.engines.native.runtime.control import error
from pybridge.engines.native.runtime.vectors import new_list, push
from pybridge.engines.native.runtime.world import world

# The result of `with` on a larger set starts small and grows, since few may pass.
PRESIZED = 60


@inline
def alive(agent: Agent) -> Agent:
    if agent.id < 0:
        raise dead_agent(agent)
    return agent


@primitive("self")
@inline
def self(me: Agent) -> Agent:
    return me


@primitive("myself")
@inline
def myself(caller: Agent | None) -> Agent:
    if caller is None:
        raise error("There is no agent for MYSELF to refer to.")
    return caller


@inline
def ask_each(agents: AgentSet | Agent, block: CommandBlock) -> None:
    for agent in shuffled(agents):
        if agent.id >= 0:
            block(agent)


def check_askable(agents: AgentSet) -> None:
    if agents is world.turtles:
        raise error("Only the observer can ASK the set of all turtles.")
    if agents is world.patches:
        raise error("Only the observer can ASK the set of all patches.")


@primitive("ask")
@inline
def ask(me: Agent | None, target: AgentSet | Agent, block: CommandBlock) -> None:
    if not isinstance(target, AgentSet):
        alive(target)
    elif me is not None:
        check_askable(target)
    ask_each(target, block)


@primitive("of")
@inline
def of(block: ReporterBlock, target: AgentSet | Agent) -> Value:
    values = room_for(target) if isinstance(target, AgentSet) else null(List)
    if not isinstance(target, AgentSet):
        alive(target)
    for agent in shuffled(target):
        value = block(agent)
        if not isinstance(target, AgentSet):
            return value
        values[len(values)] = value
        values.count += 1
    return values


def room_for(agents: AgentSet) -> List:
    values = new_list(len(tidy(agents)))
    values.count = 0
    return values


@inline
def passes(agent: Agent, test: ReporterBlock) -> bool:
    outcome = test(agent)
    if not isinstance(outcome, bool):
        raise not_a_condition(agent, outcome)
    return outcome


@inline
def passing(agents: AgentSet, excluded: Agent | None, test: ReporterBlock) -> Iterator[Agent]:
    for agent in members(agents):
        if (excluded is None or agent is not excluded) and passes(agent, test):
            yield agent


@primitive("other/with")
@inline
def others_with(me: Agent | None, agents: AgentSet, test: ReporterBlock) -> AgentSet:
    room = min(len(tidy(agents)), PRESIZED)
    result = new_set(agents.kind, room)
    for agent in passing(agents, me, test):
        if len(result) < room:
            add(result, agent)
        else:
            push(result, agent)
    return result


@primitive("with")
@inline
def those_with(agents: AgentSet, test: ReporterBlock) -> AgentSet:
    return others_with(None, agents, test)


@primitive("count/other/with")
@inline
def count_others_with(me: Agent | None, agents: AgentSet, test: ReporterBlock) -> int:
    count = 0
    for _ in passing(agents, me, test):
        count += 1
    return count


@primitive("count/with")
@inline
def count_with(agents: AgentSet, test: ReporterBlock) -> int:
    return count_others_with(None, agents, test)


@primitive("any?/other/with")
@inline
def any_other_with(me: Agent | None, agents: AgentSet, test: ReporterBlock) -> bool:
    for _ in passing(agents, me, test):
        return True
    return False


@primitive("any?/with")
@inline
def any_with(agents: AgentSet, test: ReporterBlock) -> bool:
    return any_other_with(None, agents, test)


@primitive("one-of/with")
@inline
def one_with(agents: AgentSet, test: ReporterBlock) -> Agent | None:
    for agent in shuffled(agents):
        if passes(agent, test):
            return agent
    return None


@primitive("all?")
@inline
def all_pass(agents: AgentSet, test: ReporterBlock) -> bool:
    return not any_with(agents, lambda agent: not passes(agent, test))


@primitive("count")
@inline
def count(agents: AgentSet) -> int:
    return count_members(agents)


@primitive("any?")
def any_member(agents: AgentSet) -> bool:
    if agents.is_breed:
        return count_members(agents) > 0
    for _ in members(agents):
        return True
    return False


@primitive("other")
def others(me: Agent | None, agents: AgentSet) -> AgentSet:
    result = new_set(agents.kind, len(tidy(agents)))
    for agent in members(agents):
        if agent is not me:
            add(result, agent)
    return result
