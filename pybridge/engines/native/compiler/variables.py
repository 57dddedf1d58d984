"""Reads and writes locals, globals and agents' variables."""

from typing import cast

from pybridge.engines.native.compiler.analysis import edited_in_place, home_of, implementation
from pybridge.engines.native.compiler.body import Body
from pybridge.engines.native.compiler.layout import RECORDS, field_name
from pybridge.engines.native.compiler.unit import agent_tags
from pybridge.engines.native.kernel.api import Tag
from pybridge.engines.native.kernel.builder import Operand, literal
from pybridge.engines.native.kernel.expressions import Location, field_of, read, state_pointer
from pybridge.engines.native.kernel.types import ANY, BOOL, FLOAT, STRING, Type, tags_of
from pybridge.engines.native.primitives import PRIMITIVES
from pybridge.engines.native.runtime import ownership, variables
from pybridge.engines.native.runtime.world import Globals
from pybridge.errors import UnsupportedError
from pybridge.language.tree import Call, LocalRef, Node, Set, Variable
from pybridge.language.widgets import Chooser, Control, InputBox, Switch

# Who can use a variable of each scope, and whose record holds it.
_SCOPES = {
    "turtle": ("-T--", Tag.TURTLE),
    "breed": ("-T--", Tag.TURTLE),
    "patch": ("-TP-", Tag.PATCH),
    "link": ("---L", Tag.LINK),
    "link-breed": ("---L", Tag.LINK),
    "turtle-or-link": ("-T-L", Tag.TURTLE),
}


def get(body: Body, node: LocalRef | Variable) -> Operand:
    value = peek(body, node)
    if _is_edited(body, node):
        body.call(node, ownership.share, value)
    return value


def _is_edited(body: Body, node: Node) -> bool:
    return home_of(node) in body.usage.edited or home_of(node) in body.context.knowledge.edited


def peek(body: Body, node: LocalRef | Variable) -> Operand:
    """For a use that is over before any other code runs, and keeps nothing of a list but its items."""
    if isinstance(node, LocalRef):
        home = body.locals[node.local]
        return home if isinstance(home, Operand) else read(body.out, home)
    if node.scope == "observer":
        value = read(body.out, _global(body, node))
        control = body.context.controls.get(node.name)
        return body.out.assume(value, tags_of(_type_held(control))) if control else value
    owner = _owner(body, node)
    if getter := PRIMITIVES.get(f"get {node.name}"):
        return body.call(node, getter[0], owner)
    return read(body.out, _agent_variable(body, node, owner))


def assign(body: Body, node: Set) -> None:
    target = node.target
    in_place = edited_in_place(node) and _is_edited(body, target)
    value = _edit(body, target, cast(Call, node.value)) if in_place else body.value(node.value)
    if isinstance(target, LocalRef):
        home = body.locals[target.local]
        assert isinstance(home, Location)
    elif target.scope == "observer":
        if control := body.context.controls.get(target.name):
            _check_for_widget(body, target, control, value)
        home = _global(body, target)
    elif setter := PRIMITIVES.get(f"set {target.name}"):
        body.call(target, setter[0], _owner(body, target), value)
        return
    else:
        home = _agent_variable(body, target, _owner(body, target))
        if home.type != ANY and body.out.current:
            raise UnsupportedError(f"The native engine does not support setting {target.name}.", node.place)
    body.out.store(home.pointer, home.type, value, home.alias)


def _edit(body: Body, target: LocalRef | Variable, call: Call) -> Operand:
    index_type, items_type, _ = implementation(call)[1]
    index, items = body.expect(call, body.value(call.args[0]), index_type), peek(body, target)
    body.call(call, ownership.lend, items)
    value = body.value(call.args[2])
    return body.call(call, ownership.replace_in_variable, index, body.expect(call, items, items_type), value)


def slot_of(body: Body, node: Node) -> Operand:
    """The position of a patch variable that is itself a primitive's input."""
    if not isinstance(node, Variable) or node.scope != "patch":
        raise UnsupportedError("The native engine takes only a patch variable here.", node.place)
    own = body.context.layout.slots[Tag.PATCH]
    return literal(own[node.name] if node.name in own else RECORDS[Tag.PATCH].FIELDS[field_name(node.name)])


def _global(body: Body, node: Variable) -> Location:
    index = body.context.layout.globals[node.name]
    return Location(body.out.offset(state_pointer(body.out, Globals).ir, index), ANY, f"global {index}")


def _type_held(control: Control) -> Type:
    if isinstance(control, Chooser):
        return ANY
    return BOOL if isinstance(control, Switch) else STRING if isinstance(control.value, str) else FLOAT


def _check_for_widget(body: Body, node: Variable, control: Control, value: Operand) -> None:
    if isinstance(control, Chooser):
        body.call(
            node, variables.check_choice, body.unit.constant(body.out, control.choices, Tag.LIST), value
        )
        return
    with body.out.when(body.out.has_tag(value, tags_of(_type_held(control))), holds=False):
        if isinstance(control, InputBox):
            body.call(node, variables.wrong_for_input_box, value)
        else:
            body.fail(node, f"Value must be a {'boolean' if isinstance(control, Switch) else 'number'}.")


def _owner(body: Body, node: Variable) -> Operand:
    me = body.require_agent(node, agent_tags(_SCOPES[node.scope][0]))
    return body.call(node, variables.patch_of, me) if node.scope == "patch" else me


def _agent_variable(body: Body, node: Variable, owner: Operand) -> Location:
    out, kind = body.out, _SCOPES[node.scope][1]
    slot = body.context.layout.slots[kind].get(node.name)
    if not out.current:
        return Location("poison", ANY)
    if slot is None:
        return field_of(out, owner, field_name(node.name))
    if node.scope in ("breed", "link-breed"):
        body.call(node, variables.check_owned, owner, literal(slot))
    return Location(out.offset(owner.ir, slot), ANY, f"{kind.name} variable {slot}")
