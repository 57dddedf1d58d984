"""BehaviorSpace experiments, which both kinds of model file keep as XML."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from pybridge.language.literals import read_literal
from pybridge.language.widgets import Experiment
from pybridge.values import Value

MAX_STEPPED_VALUES = 100_000


def read_experiments(root: Element) -> tuple[Experiment, ...]:
    return tuple(map(_experiment, root.iter("experiment")))


def _experiment(element: Element) -> Experiment:
    limit = element.find("timeLimit")
    values: dict[str, tuple[Value, ...]] = {}
    for child in element.iter():
        if child.tag in ("enumeratedValueSet", "steppedValueSet"):
            values.setdefault(child.attrib["variable"].lower(), _values(child))
    return Experiment(
        name=element.get("name", ""),
        setup=element.findtext("setup", ""),
        go=element.findtext("go", ""),
        metrics=tuple(metric.text for metric in element.iter("metric") if metric.text),
        time_limit=int(element.get("timeLimit", "0") if limit is None else limit.attrib["steps"]),
        exit_condition=element.findtext("exitCondition", ""),
        values=values,
    )


def _values(element: Element) -> tuple[Value, ...]:
    if element.tag == "enumeratedValueSet":
        return tuple(read_literal(value.attrib["value"]) for value in element)
    first, step, last = (Decimal(element.attrib[key]) for key in ("first", "step", "last"))
    count = int((last - first) / step) + 1 if step else 1
    if count > MAX_STEPPED_VALUES:
        # The model must still open, and the ends are what describes such a range.
        return float(first), float(last)
    return tuple(float(first + index * step) for index in range(count))
