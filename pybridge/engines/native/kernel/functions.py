"""What the translator knows of a runtime function: its signature, its syntax tree and its symbol."""

import ast
import hashlib
import inspect
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, get_type_hints

from pybridge.engines.native.kernel.api import TRAITS
from pybridge.engines.native.kernel.types import NEVER, Type, resolve

# Every closure, compiled command and exported function is called the same way.
CLOSURE_INPUTS = "ptr %closure, i64 %me, i64 %caller, ptr %inputs"


class Function:
    def __init__(self, python: Callable[..., Any]) -> None:
        self.python = python
        self.traits = TRAITS.get(python, {})
        self.namespace = vars(sys.modules[python.__module__])
        self.symbol = f"{python.__module__.rpartition('.')[2]}.{python.__name__}"
        hints = get_type_hints(python, include_extras=True)
        # A host function's first input is the engine's Python side, which translated code never sees.
        declared = list(inspect.signature(python).parameters.values())["host" in self.traits :]
        self.inputs: dict[str, Type] = {each.name: resolve(hints[each.name]) for each in declared}
        self.variadic = bool(declared) and declared[-1].kind is inspect.Parameter.VAR_POSITIONAL
        self.result = resolve(hints["return"])

    @cached_property
    def tree(self) -> ast.FunctionDef:
        return _definitions(self.python.__code__.co_filename)[self.python.__name__]

    @cached_property
    def assignments(self) -> Counter[str]:
        """How often each name gets a value. One that gets only one needs no stack slot."""
        return assigned_names(self.tree) + Counter(list(self.inputs))

    @property
    def result_ir(self) -> str:
        return "void" if self.result == NEVER else self.result.ir

    @cached_property
    def header(self) -> str:
        """Each function takes, before its own inputs, the place in the NetLogo code that led to the call."""
        inputs = ["i64 %site", *(f"{kind.ir} %in.{name}" for name, kind in self.inputs.items())]
        traits = "nounwind"
        if self.result == NEVER:
            traits += " noreturn cold noinline"
        elif "cold" in self.traits:
            traits += " cold noinline"
        return f"{self.result_ir} @{self.symbol}({', '.join(inputs)}) {traits}"


@cache
def describe(python: Callable[..., Any]) -> Function:
    return Function(python)


@cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    module = ast.parse(Path(file).read_bytes())
    return {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}


@cache
def assigned_names(tree: ast.AST) -> Counter[str]:
    names: Counter[str] = Counter()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names[node.id] += 1
    return names


def template_of(node: ast.JoinedStr) -> str:
    """An f-string as `str.format` takes it, with its fields unnamed."""
    parts = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            specification = (
                template_of(part.format_spec) if isinstance(part.format_spec, ast.JoinedStr) else ""
            )
            parts.append("{:" + ("readable" if part.conversion == ord("r") else specification) + "}")
        elif isinstance(part, ast.Constant):
            parts.append(str(part.value).replace("{", "{{").replace("}", "}}"))
    return "".join(parts)


def string_symbol(text: str) -> str:
    return "string." + hashlib.sha256(text.encode()).hexdigest()[:16]
