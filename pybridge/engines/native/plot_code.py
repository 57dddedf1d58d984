"""Sets up a model's plots. Their code is run only if the rest of the model could tell.

It is then all run, because the plots share one random generator.
"""

from collections.abc import Callable, Collection, Iterable, Iterator

from pybridge.engines.native.compiler.analysis import walk
from pybridge.engines.native.machine import Machine
from pybridge.engines.native.runtime import plots
from pybridge.language.model import Model, Plot
from pybridge.language.parser import parse_command
from pybridge.language.primitives import Type, all_primitives
from pybridge.language.tree import Call, Lambda, Node, Procedure, ProcedureCall, Program, Set, Variable

_CONTROL = {
    "if",
    "ifelse",
    "while",
    "loop",
    "repeat",
    "foreach",
    "ask",
    "stop",
    "report",
    "carefully",
    "error",
}
_HARMLESS = {*_CONTROL, "with-local-randomness", "histogram", "set-histogram-num-bars", "display", "__ignore"}
_READERS = {"autoplot?", "autoplotx?", "autoploty?", "plot-x-min", "plot-x-max", "plot-y-min", "plot-y-max"}
_PEN_USERS = {"set-current-plot-pen", "plot-pen-exists?"}


class PlotCode:
    """Make it before the program is rewritten, while each call still has NetLogo's own name."""

    def __init__(self, model: Model, program: Program, replaceable: Collection[str]) -> None:
        self._program = program
        self._replaceable = replaceable
        self._plots = [widget for widget in model.widgets if isinstance(widget, Plot)]
        self._code = {
            code: parse_command(program, code, file=f'plot "{plot.display}" of {model.path.name}')
            for plot in self._plots
            for codes in [(plot.setup, plot.update), *((pen.setup, pen.update) for pen in plot.pens)]
            for code in codes
            if code.strip()
        }
        self._runs = self._can_be_noticed()

    def _can_be_noticed(self) -> bool:
        inside = list(self._reached(self._code.values()))
        if any(map(self._has_effect, inside)):
            return True
        theirs = set(inside)
        outside = _names(
            self._reached(each for each in self._program.procedures.values() if each not in theirs)
        )
        makes_pens = "create-temporary-plot-pen" in _names(inside)
        return not self._code or bool(outside & _READERS or (makes_pens and outside & _PEN_USERS))

    def _reached(self, procedures: Iterable[Procedure]) -> Iterator[Node]:
        waiting = list(procedures)
        seen = set(waiting)
        while waiting:
            for node in walk(waiting.pop()):
                yield node
                if (
                    isinstance(node, ProcedureCall)
                    and (called := self._program.procedures[node.name]) not in seen
                ):
                    seen.add(called)
                    waiting.append(called)

    def _has_effect(self, node: Node) -> bool:
        match node:
            case Set(target=Variable()):
                return True
            case ProcedureCall():
                return node.name in self._replaceable
            case Call():
                syntax = all_primitives(self._program.dialect).get(node.name)
                if syntax is None:
                    return False
                inputs = zip(node.args, syntax.input_types(len(node.args)), strict=False)
                if any(_is_unknown_code(*pair) for pair in inputs) or node.name.startswith("file-"):
                    return True
                draws = "plot" in node.name and not node.name.startswith("export")
                return syntax.result == Type.VOID and not draws and node.name not in _HARMLESS
        return False

    def install(self, machine: Machine, compile_code: Callable[[Procedure], object]) -> None:
        closures = {code: compile_code(tree) for code, tree in self._code.items()} if self._runs else {}
        for plot in self._plots:
            code = closures.get(plot.setup), closures.get(plot.update)
            across = plot.x_min, plot.x_max, plot.auto_x, self._runs
            up = plot.y_min, plot.y_max, plot.auto_y, self._runs
            machine.use(plots.add_plot, plot.display, *code, across, up)
            for pen in plot.pens:
                code = closures.get(pen.setup), closures.get(pen.update)
                machine.use(plots.add_pen, pen.display, *code, pen.interval, pen.mode)


def _is_unknown_code(node: Node, wanted: Type) -> bool:
    is_code = wanted & (Type.COMMAND | Type.REPORTER) and not wanted & Type.NUMBER
    return bool(is_code) and not isinstance(node, Lambda)


def _names(nodes: Iterable[Node]) -> set[str]:
    return {node.name for node in nodes if isinstance(node, Call)}
