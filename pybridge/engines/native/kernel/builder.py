"""Writes LLVM IR as text. Code that cannot be reached is dropped as it is written.

llvmlite's own IR classes take several times as long, and a new rule has to be ready in milliseconds.
"""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pybridge.engines.native.kernel.api import PAYLOAD, TAG_SHIFT, Tag
from pybridge.engines.native.kernel.types import (
    BOOL,
    FLOAT,
    INT,
    NEVER,
    NOBODY,
    VOID,
    ArrayOf,
    Boxed,
    Pointer,
    Scalar,
    Tags,
    Type,
    common,
    narrowest,
    tags_of,
)


@dataclass(frozen=True, slots=True)
class Operand:
    type: Type
    ir: str

    def __str__(self) -> str:
        return f"{self.type.ir} {self.ir}"


TRUE, FALSE = Operand(BOOL, "true"), Operand(BOOL, "false")
NONE = Operand(NOBODY, str(Tag.NOBODY << TAG_SHIFT))
NOTHING = Operand(NEVER, "poison")


def literal(value: float | None) -> Operand:
    if value is None:
        return NONE
    if isinstance(value, bool):
        return TRUE if value else FALSE
    if isinstance(value, int):
        return Operand(INT, str((value + 2**63) % 2**64 - 2**63))
    return Operand(FLOAT, "0x" + struct.pack(">d", value).hex().upper())


class Module:
    """The text of one object file. `symbols` maps each name to its declaration or definition."""

    def __init__(self) -> None:
        self.symbols: dict[str, str] = {}
        self.has_loops = False
        self._aliases: dict[str, int] = {}

    def alias(self, name: str | None) -> str:
        """Marks an access as distinct from those under any other name, so that LLVM can reorder them."""
        if name is None:
            return ""
        return f", !tbaa !{self._aliases.setdefault(name, 2 * len(self._aliases) + 2)}"

    def imports(self) -> list[str]:
        """The symbols that it uses and does not define."""
        return [
            name for name, text in self.symbols.items() if text.startswith(("declare", f"@{name} = external"))
        ]

    def __str__(self) -> str:
        nodes = [
            f'!{number - 1} = !{{!"{name}", !0}}\n!{number} = !{{!{number - 1}, !{number - 1}, i64 0}}'
            for name, number in self._aliases.items()
        ]
        return "\n".join([*self.symbols.values(), '!0 = !{!"memory"}', *nodes])


@dataclass(slots=True)
class Block:
    name: str
    lines: list[str] = field(default_factory=list)
    reached: bool = False
    only_from: "Block | None" = None
    """The block that jumps here, while that is the only way in."""


class Builder:
    """One function's body."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._count = 0
        self._slots: list[str] = []
        self._blocks = [Block("entry", reached=True)]
        self.current: Block | None = self._blocks[0]

    def finish(self, symbol: str, header: str) -> None:
        self._blocks[0].lines[:0] = self._slots
        body = "\n".join(f"{block.name}:\n" + "\n".join(block.lines) for block in self._blocks)
        self.module.symbols[symbol] = f"define {header} {{\n{body}\n}}"

    def name(self) -> str:
        self._count += 1
        return f"%t{self._count}"

    def do(self, text: str) -> None:
        if self.current:
            self.current.lines.append(text)

    def op(self, kind: Type, text: str) -> Operand:
        name = self.name()
        self.do(f"{name} = {text}")
        return Operand(kind, name)

    def slot(self, ir_type: str) -> str:
        name = self.name()
        self._slots.append(f"{name} = alloca {ir_type}, align 16")
        return name

    def block(self) -> Block:
        return Block("b" + self.name()[2:])

    def start_loop(self) -> Block:
        head = self.block()
        self.terminate(f"br label %{head.name}", head)
        self.start(head)
        self.module.has_loops = True
        return head

    def start(self, block: Block) -> None:
        """Continue in `block`, falling through into it if the current one is unfinished."""
        self.jump(block)
        if block.only_from:
            self.current = block.only_from
            self.current.lines.pop()
        elif block.reached:
            self._blocks.append(block)
            self.current = block

    def terminate(self, text: str, *targets: Block) -> None:
        if self.current:
            self.do(text)
            self.current = None
            for target in targets:
                target.reached, target.only_from = True, None

    def jump(self, target: Block) -> None:
        source, first = self.current, not target.reached
        self.terminate(f"br label %{target.name}", target)
        if source and first:
            target.only_from = source

    def branch(self, condition: Operand, yes: Block, no: Block) -> None:
        if condition in (TRUE, FALSE):
            self.jump(yes if condition == TRUE else no)
        else:
            self.terminate(f"br i1 {condition.ir}, label %{yes.name}, label %{no.name}", yes, no)

    @contextmanager
    def when(self, condition: Operand, holds: bool = True) -> Iterator[None]:
        inside, after = self.block(), self.block()
        self.branch(condition, *((inside, after) if holds else (after, inside)))
        self.start(inside)
        yield
        self.start(after)

    def offset(self, pointer: str, index: object, element: str = "i64") -> str:
        return self.op(INT, f"getelementptr {element}, ptr {pointer}, i64 {index}").ir

    def load(self, pointer: str, kind: Type, alias: str | None = None) -> Operand:
        stored = INT if kind == BOOL else kind
        value = self.op(stored, f"load {stored.ir}, ptr {pointer}{self.module.alias(alias)}")
        if kind == BOOL:
            return self.op(BOOL, f"trunc {value} to i1")
        return self.op(INT, f"zext {value} to i64") if _is_narrow(kind) else value

    def store(self, pointer: str, kind: Type, value: Operand, alias: str | None = None) -> None:
        if _is_narrow(kind):
            value = self.op(kind, f"trunc {self.convert(value, INT)} to {kind.ir}")
        else:
            value = self.convert(value, kind)
        if kind == BOOL:
            value = self.convert(value, INT)
        self.do(f"store {value}, ptr {pointer}{self.module.alias(alias)}")

    def convert(self, value: Operand, kind: Type) -> Operand:
        """Widen or box the value. It is a mistake in the runtime if that could lose anything."""
        source = value.type
        if source == kind:
            return value
        if source == NEVER or not self.current:
            return Operand(kind, "poison")
        if isinstance(kind, Boxed) and tags_of(source) <= kind.tags:
            return Operand(kind, self._box(value))
        if (source, kind) == (INT, FLOAT):
            return self.op(FLOAT, f"sitofp {value} to double")
        if (source, kind) == (BOOL, INT):
            return self.op(INT, f"zext {value} to i64")
        if isinstance(source, Boxed) and len(source.tags) == 1 and narrowest(source.tags) != source:
            return self.convert(self.assume(value, source.tags), kind)
        if (
            isinstance(kind, Pointer)
            and isinstance(source, Pointer)
            and issubclass(source.record, kind.record)
        ):
            return Operand(kind, value.ir)
        if isinstance(kind, ArrayOf) and isinstance(source, ArrayOf) and source.element == kind.element:
            return Operand(kind, value.ir)
        raise TypeError(f"expected {kind}, got {source}")

    def _box(self, value: Operand) -> str:
        if isinstance(value.type, Boxed):
            return value.ir
        if value.type in (INT, FLOAT):
            return self.op(INT, f"bitcast {self.convert(value, FLOAT)} to i64").ir
        (tag,) = tags_of(value.type)
        payload = self.op(INT, f"{'zext' if value.type == BOOL else 'ptrtoint'} {value} to i64")
        return self.op(INT, f"or disjoint {payload}, {tag << TAG_SHIFT}").ir

    def pointer_in(self, value: Operand) -> str:
        """The address that a boxed record holds."""
        return self.op(INT, f"inttoptr {self.op(INT, f'and {value}, {PAYLOAD}')} to ptr").ir

    def assume(self, value: Operand, tags: Tags) -> Operand:
        """The value, unboxed if it can be, now that it is known to have one of the tags."""
        if not tags & tags_of(value.type):
            return NOTHING
        if not isinstance(value.type, Boxed):
            return value
        kind = narrowest(tags & value.type.tags)
        if isinstance(kind, Pointer):
            declared = value.type.record
            return Operand(
                Pointer(declared) if declared and tags & value.type.tags == {declared.TAG} else kind,
                self.pointer_in(value),
            )
        if isinstance(kind, Boxed):
            return Operand(Boxed(kind.tags, value.type.record), value.ir)
        return self.op(kind, f"{'trunc' if kind == BOOL else 'bitcast'} {value} to {kind.ir}")

    def has_tag(self, value: Operand, tags: Tags) -> Operand:
        possible = tags_of(value.type)
        if possible <= tags or not possible & tags:
            return TRUE if possible & tags else FALSE
        tests = []
        for tag in sorted(possible & tags):
            if tag is Tag.NUMBER:
                number = self.op(FLOAT, f"bitcast {value} to double")
                tests.append(self.op(BOOL, f"fcmp ord {number}, 0.0"))
            else:
                top = self.op(INT, f"lshr {value}, {TAG_SHIFT}")
                tests.append(self.op(BOOL, f"icmp eq {top}, {tag.value}"))
        result, *others = tests
        for test in others:
            result = self.op(BOOL, f"or {result}, {test.ir}")
        return result


def _is_narrow(kind: Type) -> bool:
    return isinstance(kind, Scalar) and kind.ir in ("i8", "i16", "i32")


class Join:
    """Where several paths meet, each with a value. The result's type is the narrowest that holds them all."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._arrivals: list[tuple[Block, Operand]] = []

    def add(self, value: Operand = NONE) -> None:
        if self._builder.current:
            self._arrivals.append((self._builder.current, value))
            self._builder.current = None

    def close(self) -> Operand:
        builder = self._builder
        if len(self._arrivals) < 2:
            builder.current, value = self._arrivals[0] if self._arrivals else (None, NOTHING)
            return value
        kind = common([value.type for _, value in self._arrivals])
        after, sources = builder.block(), []
        for block, value in self._arrivals:
            builder.current = block
            sources.append(f"[{builder.convert(value, kind).ir}, %{block.name}]")
            builder.jump(after)
        builder.start(after)
        return NONE if kind in (VOID, NOBODY) else builder.op(kind, f"phi {kind.ir} {', '.join(sources)}")
