"""What can be known of code before it runs. Knowing less only ever costs a check, never a result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import Any

from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.functions import describe
from pybridge.engines.native.kernel.types import ANY, Expanded, Tags, Type, tags_of
from pybridge.engines.native.primitives import PRIMITIVES, refusal, supplied_inputs
from pybridge.language.tree import (
    Block,
    Call,
    Const,
    Lambda,
    Let,
    Local,
    LocalRef,
    Node,
    Procedure,
    ProcedureCall,
    Program,
    ReporterBlock,
    Set,
    Variable,
)

_CONSTANT_TAGS = {
    float: Tag.NUMBER,
    bool: Tag.BOOLEAN,
    str: Tag.STRING,
    tuple: Tag.LIST,
    type(None): Tag.NOBODY,
}
_LIGHT_FORMS = {"if", "ifelse", "ifelse-value", "and", "or", "report", "stop"}


def children(node: Node) -> list[Node]:
    match node:
        case Call() | ProcedureCall():
            return node.args
        case Block():
            return node.body
        case ReporterBlock() | Lambda() | Procedure():
            return [node.body]
        case Let():
            return [node.value]
        case Set():
            return [node.target, node.value]
    return []


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(children(node))


def implementation(call: Call) -> tuple[Callable[..., Any], list[Type]]:
    """The runtime's function for a primitive, and the type that it wants for each of the call's inputs."""
    found = _implementation(call.name, len(call.args))
    if found is None:
        raise refusal(call.display or call.name, call.place)
    return found


@cache
def _implementation(name: str, count: int) -> tuple[Callable[..., Any], list[Type]] | None:
    for python in PRIMITIVES.get(name, ()):
        function, supplied = describe(python), supplied_inputs(name)
        kinds = [kind for input_name, kind in function.inputs.items() if input_name not in supplied]
        if function.variadic and count >= len(kinds) - 1:
            return python, kinds[:-1] + kinds[-1:] * (count - len(kinds) + 1)
        if count == len(kinds):
            return python, kinds
    return None


def locals_read(node: Node) -> list[Local]:
    """The locals from outside the node that it uses."""
    used: dict[Local, None] = {}
    own: set[Local] = set()
    for part in walk(node):
        match part:
            case LocalRef():
                used[part.local] = None
            case Call():
                used.update(dict.fromkeys(part.visible))
            case Let():
                own.add(part.local)
            case Lambda():
                own.update(part.inputs)
    return [local for local in used if local not in own]


def edited_in_place(node: Node) -> Local | str | None:
    """The local, or the variable's name, in `set xs replace-item i xs x`. See `runtime.ownership`."""
    match node:
        case Set(target=target, value=Call(name="replace-item", args=[_, items, _])):
            return home_of(target) if home_of(target) == home_of(items) else None
    return None


def home_of(node: Node) -> Local | str | None:
    return node.local if isinstance(node, LocalRef) else node.name if isinstance(node, Variable) else None


class Locals:
    """How a procedure's locals are used."""

    def __init__(self, procedure: Procedure) -> None:
        self.assigned: dict[Local, list[Node]] = defaultdict(list)
        self.captured: set[Local] = set()
        self.edited: set[Local] = set()
        expanded: set[Node] = set()
        for node in walk(procedure):
            match node:
                case Set(target=LocalRef(local=local)):
                    self.assigned[local].append(node.value)
                    if edited_in_place(node):
                        self.edited.add(local)
                case Call(name="carefully"):
                    self.captured.update(locals_read(node.args[0]))
                case Call() if node.name in PRIMITIVES:
                    wanted = zip(node.args, implementation(node)[1], strict=True)
                    expanded.update(arg for arg, kind in wanted if isinstance(kind, Expanded))
                case Lambda() if node not in expanded:
                    self.captured.update(locals_read(node))


class Knowledge:
    """Facts about a program's procedures. Nothing is assumed of those that can be redefined."""

    def __init__(self, program: Program, replaceable: Collection[str]) -> None:
        self._procedures = program.procedures
        self._replaceable = replaceable
        self._results: dict[str, Tags] = {}
        calls = {
            name: {node.name for node in walk(procedure) if isinstance(node, ProcedureCall)}
            for name, procedure in program.procedures.items()
        }
        self._callers: dict[str, set[str]] = defaultdict(set)
        for name, called in calls.items():
            for callee in called:
                self._callers[callee].add(name)
        self.recursive = {name for name in calls if name in self._with_callers(self._callers[name])}
        edits = {edited_in_place(node) for each in program.procedures.values() for node in walk(each)}
        # Built-in variables and widgets are also read in other ways than by their names.
        self.edited = edits & {
            *program.globals,
            *program.turtles_own,
            *program.patches_own,
            *program.links_own,
            *(
                name
                for breed in (*program.breeds.values(), *program.link_breeds.values())
                for name in breed.variables
            ),
        }
        self._deadly = self._procedures_that(_kills, replaceable)
        self._heavy = self._procedures_that(_is_heavy, {*replaceable, *self.recursive})
        # In a fixed order, on which the answers for recursive procedures depend: cached code relies on them.
        for name in program.procedures:
            self.result_of(name)

    def _with_callers(self, names: Collection[str]) -> set[str]:
        found, waiting = set(names), list(names)
        while waiting:
            fresh = self._callers[waiting.pop()] - found
            found |= fresh
            waiting += fresh
        return found

    def _procedures_that(self, test: Callable[[Node], bool], unknown: Collection[str]) -> set[str]:
        direct = {name for name, procedure in self._procedures.items() if any(map(test, walk(procedure)))}
        return self._with_callers({*direct, *unknown})

    def may_kill(self, node: Node) -> bool:
        return any(_kills(part) or _calls(part, self._deadly) for part in walk(node))

    def may_take_long(self, node: Node) -> bool:
        return any(_is_heavy(part) or _calls(part, self._heavy) for part in walk(node))

    def result_of(self, name: str) -> Tags:
        if name not in self._results:
            self._results[name] = ANY.tags
            nodes = list(walk(self._procedures[name]))
            if name not in self._replaceable and not any(map(_runs_unknown_commands, nodes)):
                reports = [node.args[0] for node in nodes if isinstance(node, Call) and node.name == "report"]
                self._results[name] = frozenset().union(*map(self.tags, reports)) or ANY.tags
        return self._results[name]

    def tags(self, node: Node) -> Tags:
        """The tags that the node's value may have."""
        match node:
            case Const():
                return frozenset({_CONSTANT_TAGS[type(node.value)]})
            case ProcedureCall():
                return self.result_of(node.name)
            case Call(name="and" | "or"):
                return frozenset({Tag.BOOLEAN})
            case Call(name="ifelse-value"):
                blocks = [arg.body for arg in node.args if isinstance(arg, ReporterBlock)]
                return frozenset().union(*map(self.tags, blocks))
            case Call() if node.name in PRIMITIVES:
                return tags_of(describe(implementation(node)[0]).result)
        return ANY.tags


def _calls(node: Node, procedures: Collection[str]) -> bool:
    return isinstance(node, ProcedureCall) and node.name in procedures


def _runs_unknown_commands(node: Node) -> bool:
    return isinstance(node, Call) and (
        node.name in ("run", "__apply") or (node.name == "foreach" and not isinstance(node.args[0], Lambda))
    )


def _kills(node: Node) -> bool:
    return _runs_unknown_commands(node) or (isinstance(node, Call) and node.name in ("die", "runresult"))


def _is_heavy(node: Node) -> bool:
    """Whether it may take more than a fixed number of steps."""
    if not isinstance(node, Call) or node.name in _LIGHT_FORMS:
        return False
    if node.name not in PRIMITIVES:
        return True
    python, kinds = implementation(node)
    return "inline" not in describe(python).traits or any(isinstance(kind, Expanded) for kind in kinds)
