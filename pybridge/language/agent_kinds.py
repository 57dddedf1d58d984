"""Works out which kinds of agent may run each procedure and block, and refuses code that none can run.

After `to wander fd 1 end`, `wander` is "-T--", and `ask patches [ wander ]` is a compile error.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from heapq import heappop, heappush

from pybridge.errors import CompileError
from pybridge.language.limits import MAX_DEPTH, TOO_DEEP
from pybridge.language.primitives import ANYONE, Type, all_primitives
from pybridge.language.tree import (
    Block,
    Call,
    Lambda,
    Let,
    Node,
    Procedure,
    ProcedureCall,
    ReporterBlock,
    Set,
    Variable,
)

READERS = {
    "observer": ANYONE,
    "turtle": "-T--",
    "patch": "-TP-",
    "link": "---L",
    "turtle-or-link": "-T-L",
    "breed": "-T--",
    "link-breed": "---L",
}
_NOT_OBSERVER, _NO_ONE = "-TPL", "----"
_KIND_NAMES = {"O": "observer", "T": "turtle", "P": "patch", "L": "link"}
_MEMBERS = {
    Type.TURTLE: "-T--",
    Type.TURTLES: "-T--",
    Type.PATCH: "--P-",
    Type.PATCHES: "--P-",
    Type.LINK: "---L",
    Type.LINKS: "---L",
}
_TAKE_A_VARIABLE = {"diffuse", "diffuse4", "uphill", "uphill4", "downhill", "downhill4"}


@cache
def both(first: str, second: str) -> str:
    return "".join(a if a == b else "-" for a, b in zip(first, second, strict=True))


def infer(procedures: Sequence[Procedure], known: Mapping[str, Procedure], dialect: int) -> None:
    """Narrow each procedure's `agents` from what it holds now, and fill in those of its blocks."""
    visitor = _Visitor(known, dialect)
    starts = [procedure.agents for procedure in procedures]
    callers: defaultdict[str, set[int]] = defaultdict(set)
    # Rounds in the order of the code, which decides the first error. Only callers of what changed go again.
    waiting = [(0, index) for index in range(len(procedures))]
    queued = set(range(len(procedures)))
    while waiting:
        turn, index = heappop(waiting)
        queued.remove(index)
        procedure, visitor.calls = procedures[index], set()
        agents = visitor.visit(procedure.body, starts[index], 0)
        for name in visitor.calls:
            callers[name].add(index)
        if agents != procedure.agents:
            procedure.agents = agents
            for caller in callers[procedure.name] - queued:
                queued.add(caller)
                heappush(waiting, (turn + (caller <= index), caller))


def _wording(agents: str) -> str:
    return "/".join(_KIND_NAMES[initial] for initial in agents if initial != "-")


class _Visitor:
    def __init__(self, procedures: Mapping[str, Procedure], dialect: int) -> None:
        self.procedures = procedures
        self.primitives = all_primitives(dialect)
        self.calls: set[str] = set()
        self.checked = True

    def narrow(self, agents: str, allowed: str, name: str, node: Node) -> str:
        narrowed = both(agents, allowed)
        if narrowed == _NO_ONE and self.checked:
            name, context = name.upper(), _wording(agents)
            raise CompileError(
                f"You can't use {name} in {'an' if context[0] == 'o' else 'a'} {context} context, "
                f"because {name} is {_wording(allowed)}-only.",
                node.place,
            )
        return narrowed

    def visit(self, node: Node, agents: str, depth: int) -> str:
        """Who is left of `agents` once they must also run `node`."""
        if depth > MAX_DEPTH:
            raise CompileError(TOO_DEEP, node.place)
        depth += 1
        if type(node) is Call:
            return self.call(node, agents, depth)
        if type(node) is Variable:
            return self.narrow(agents, READERS[node.scope], node.name, node)
        if type(node) is Set:
            return self.visit(node.value, self.visit(node.target, agents, depth), depth)
        if type(node) is Let:
            return self.visit(node.value, agents, depth)
        if type(node) is ProcedureCall:
            self.calls.add(node.name)
            agents = self.narrow(agents, self.procedures[node.name].agents, node.name, node)
            for arg in node.args:
                agents = self.visit(arg, agents, depth)
        elif type(node) is Block:
            steps = []
            for command in node.body:
                steps.append(self.visit(command, agents, depth))
                agents = steps[-1] if self.checked else agents
            node.agents, node.steps = agents, tuple(steps)
        elif type(node) is ReporterBlock:
            agents = node.agents = self.visit(node.body, agents, depth)
        elif type(node) is Lambda:
            node.agents = self.visit(node.body, ANYONE, depth)
        return agents

    def call(self, node: Call, agents: str, depth: int) -> str:
        syntax = self.primitives[node.name]
        if syntax.agents != ANYONE:
            agents = self.narrow(agents, syntax.agents, node.display, node)
        args = node.args
        if not syntax.precedence:
            # NetLogo passes over a command's repeated inputs, such as the later branches of `(ifelse ...)`.
            if len(args) > len(syntax.right):
                checked, self.checked = self.checked, False
                for arg in args[len(syntax.right) :]:
                    self.visit(arg, ANYONE, depth)
                self.checked = checked
            args = args[node.name in _TAKE_A_VARIABLE : len(syntax.right)]
        runners = syntax.block_agents
        for arg in args:
            if runners and isinstance(arg, Block | ReporterBlock):
                self.visit(arg, self.members(args[0]) if runners == "?" else runners, depth)
            else:
                agents = self.visit(arg, agents, depth)
        return agents

    def members(self, node: Node) -> str:
        """The kinds of agent that a reporter is known to give."""
        while isinstance(node, Call):
            result = self.primitives[node.name].result
            if result not in (Type.AGENT, Type.AGENTSET) or not node.args:
                return _MEMBERS.get(result, _NOT_OBSERVER)
            node = node.args[0]
        return _NOT_OBSERVER
