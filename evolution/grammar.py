"""The rules that a study allows, from its model's annotations and its `[grammar]` table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from string import Formatter

from evolution import builtins
from evolution.builtins import BOOLEAN, NUMBER
from evolution.notation import Notation
from evolution.purity import Purity
from evolution.rules import ORIGINAL, Node, Rule, Symbol
from evolution.study import USUAL_BUILTINS, Builtin, Study, Term
from pybridge.language.annotations import Factor, Site, read_annotations
from pybridge.rules import procedures_with
from pybridge.spelling import suggestion
from pybridge.studies import StudyError

_NAME = re.compile(r"""[^\s()\[\]{},;"@]+""")


class Grammar:
    """`symbols` are all that a rule may hold, and `searched` those that the search builds with."""

    def __init__(self, study: Study) -> None:
        self._settings = settings = study.grammar
        self._max_size = study.search.max_size
        self.model = study.netlogo_model
        """The study's model, with anything that `mix` needs added."""
        annotations = read_annotations(self.model)
        self.sites = _chosen_sites(annotations.sites, settings.sites, self.model.path.name)
        """The evolved decisions, by name."""
        self._effort = {name.lower(): effort for name, effort in study.search.effort.items()}
        self.efforts = [self._effort.get(name, 1) for name in self.sites]
        self._commands = {"command"} | {f.return_type for f in annotations.factors if not f.reports}
        purity = Purity(self.model)
        own = [_procedure_symbol(factor, purity) for factor in annotations.factors]
        own += [self._term_symbol(name.lower(), term, purity) for name, term in settings.terms.items()]
        _refuse_twins(own)
        self.originals = tuple(self._original_symbol(name, site) for name, site in self.sites.items())
        self._own = own
        self._groups = self._chosen_groups()
        self._builtins = list(self._builtin_symbols())
        self.symbols = (*own, *self.originals, *(symbol for _, symbol in self._builtins))
        self._by_key = {symbol.key: symbol for symbol in self.symbols}
        self._site_names = tuple(self.sites)
        if "mix" in self._groups and settings.mix_by is None:
            self.model = builtins.with_own_draw(self.model)

    # Symbols

    def reports(self, type_: str) -> bool:
        """Whether nodes of this type are reporters, and not commands."""
        return type_ not in self._commands

    def _code(self, template: str, type_: str) -> str:
        return template if type_ in self._commands or _NAME.fullmatch(template) else f"({template})"

    def _term_symbol(self, name: str, term: Term, purity: Purity) -> Symbol:
        template = term.code if term.parameters else _literally(term.code)
        try:
            fields = {field for _, field, _, _ in Formatter().parse(template) if field is not None}
        except ValueError:
            fields = {"?"}
        if fields != set(map(str, range(len(term.parameters)))):
            raise StudyError(
                f"grammar.terms.{name}: the code must use {{0}}, {{1}}, ..., one for each parameter."
            )
        type_, parameters = term.type.lower(), tuple(each.lower() for each in term.parameters)
        deterministic = term.deterministic or purity.is_deterministic(term.code)
        code = self._code(template, type_)
        return Symbol(name, name, type_, parameters, code, "factor", deterministic=deterministic)

    def _original_symbol(self, name: str, site: Site) -> Symbol:
        code = self._code(_literally(site.original), site.return_type)
        return Symbol(ORIGINAL, f"{ORIGINAL}@{name}", site.return_type, (), code, "original")

    def _chosen_groups(self) -> tuple[Builtin, ...]:
        if self._settings.builtins is not None:
            return tuple(self._settings.builtins)
        types = {symbol.type for symbol in (*self._own, *self.originals)}
        has_arithmetic = any(s.type == NUMBER and s.parameters == (NUMBER, NUMBER) for s in self._own)
        return USUAL_BUILTINS if types & {NUMBER, BOOLEAN} and not has_arithmetic else ()

    def _builtin_symbols(self) -> Iterator[tuple[Builtin | None, Symbol]]:
        """With its group, or with None where the study asks for it by itself."""
        settings = self._settings
        ranges = {type_.lower(): (min(bounds), max(bounds)) for type_, bounds in settings.constants.items()}
        yield from ((None, builtins.constant(type_, bounds)) for type_, bounds in ranges.items())
        if NUMBER not in ranges:
            yield "constants", builtins.constant(NUMBER, (-1.0, 1.0))
        types = dict.fromkeys([NUMBER, *(symbol.type for symbol in (*self._own, *self.originals))])
        found = [*builtins.builtin_symbols({type_: type_ in self._commands for type_ in types})]
        if "mix" in self._groups or settings.mix_by is not None:
            roots = {symbol.type: symbol.type in self._commands for symbol in self.originals}
            found += builtins.mix_symbols(
                roots, self._code(_literally(settings.mix_by or builtins.OWN_DRAW), NUMBER)
            )
        taken = {(symbol.name, symbol.type) for symbol in self._own} | {("constant", t) for t in ranges}
        yield from ((group, symbol) for group, symbol in found if (symbol.name, symbol.type) not in taken)

    # What the search may use

    def _named(self, names: list[str], setting: str) -> set[Symbol]:
        known = defaultdict(set)
        for symbol in self.symbols:
            known[symbol.name].add(symbol)
            known[symbol.key].add(symbol)
        for name in names:
            if name.lower() not in known:
                hint = suggestion(name.lower(), [symbol.name for symbol in self._own])
                raise StudyError(f'grammar.{setting}: the model has no factor or operator "{name}". {hint}')
        return {symbol for name in names for symbol in known[name.lower()]}

    @cached_property
    def _allowed(self) -> list[Symbol]:
        settings = self._settings
        own = self._own
        if settings.factors is not None:
            chosen = self._named([*settings.factors, *settings.terms], "factors")
            own = [symbol for symbol in own if symbol.kind != "factor" or symbol in chosen]
        extra = [symbol for group, symbol in self._builtins if group is None or group in self._groups]
        leaves = self.originals if "original" in self._groups else ()
        excluded = self._named(settings.exclude, "exclude")
        return [symbol for symbol in (*own, *extra, *leaves) if symbol not in excluded]

    @cached_property
    def least_size(self) -> dict[str, int]:
        """For each type that the search can build, the nodes in its smallest tree."""
        sizes: dict[str, int] = {}
        changed = True
        while changed:
            changed = False
            for symbol in self._allowed:
                if all(type_ in sizes for type_ in symbol.parameters):
                    size = 1 + sum(sizes[type_] for type_ in symbol.parameters)
                    if size < sizes.get(symbol.type, size + 1):
                        sizes[symbol.type], changed = size, True
        return sizes

    @cached_property
    def searched(self) -> tuple[Symbol, ...]:
        """The allowed symbols that can be part of a whole rule."""
        usable = [s for s in self._allowed if all(type_ in self.least_size for type_ in s.parameters)]
        types = [symbol.type for symbol in self.originals]
        for type_ in types:
            needed = (each for symbol in usable if symbol.type == type_ for each in symbol.parameters)
            types += [each for each in dict.fromkeys(needed) if each not in types]
        return tuple(symbol for symbol in usable if symbol.type in types)

    def problems(self) -> list[str]:
        """Why no search can run with this grammar. Empty if one can."""
        problems = []
        for name in self._effort.keys() - self.sites.keys():
            problems.append(f'search.effort: no decision "{name}" evolves. {suggestion(name, self.sites)}')
        produced = sorted({symbol.type for symbol in self._allowed})
        for name, site in self.sites.items():
            type_ = site.return_type
            if type_ not in self.least_size:
                wanted = [each for s in self._allowed if s.type == type_ for each in s.parameters] + [type_]
                missing = next((each for each in wanted if each not in produced), type_)
                others = [each for each in produced if each != missing]
                problems.append(
                    f"No rule can be built for {name} ({site.place}): no factor without parameters leads to "
                    f'the type "{missing}". {suggestion(missing, others) if others else "Annotate one."}'
                )
            elif self.least_size[type_] > self._max_size:
                problems.append(
                    f"The smallest rule for {name} has {self.least_size[type_]} nodes, "
                    f"and search.max_size is {self._max_size}."
                )
        known = {
            each for symbol in (*self._own, *self.originals) for each in (symbol.type, *symbol.parameters)
        }
        for type_ in self._settings.constants:
            if type_.lower() not in known | {NUMBER, builtins.SHARE}:
                problems.append(
                    f'grammar.constants: no node has the type "{type_}". {suggestion(type_, sorted(known))}'
                )
        return problems

    # Rules

    @cached_property
    def _notation(self) -> Notation:
        return Notation(
            self.symbols, dict(zip(self.sites, self.originals, strict=True)), self._settings.aliases
        )

    def parse(self, text: str | Rule) -> Rule:
        """Read a formula such as `argmax(rand + util)`, or EMD's prefix form."""
        return self._notation.parse(str(text))

    def rule(self, trees: tuple[Node, ...]) -> Rule:
        return Rule(self._site_names, trees)

    @staticmethod
    def encode(rule: Rule) -> str:
        """The symbols' keys in prefix order, which `decode` reads faster than `parse` reads a formula."""
        return " ".join(
            node.symbol.key if node.value is None else f"{node.symbol.key};{node.value!r}"
            for tree in rule.trees
            for node in tree.walk()
        )

    def decode(self, code: str) -> Rule:
        stack: list[Node] = []
        for word in reversed(code.split()):
            key, _, value = word.partition(";")
            symbol = self._by_key[key]
            arguments = tuple([stack.pop() for _ in symbol.parameters])
            stack.append(Node(symbol, arguments, float(value) if value else None))
        return self.rule(tuple(reversed(stack)))

    def procedures(self, rule: Rule) -> dict[Site, str]:
        """The source of each procedure that holds a decision, with the rule in it."""
        lines = {site: site.original for site in self.sites.values()}
        return procedures_with(lines | {self.sites[name]: tree.netlogo() for name, tree in rule.evolved()})


def _literally(code: str) -> str:
    return code.replace("{", "{{").replace("}", "}}")


def _procedure_symbol(factor: Factor, purity: Purity) -> Symbol:
    slots = "".join(f" {{{index}}}" for index in range(len(factor.parameter_types)))
    return Symbol(
        name=factor.tags.get("symbol", factor.name).lower(),
        key=factor.name,
        type=factor.return_type,
        parameters=factor.parameter_types,
        template=f"({factor.name}{slots})" if slots else factor.name,
        kind="operator" if factor.is_operator else "factor",
        structure=factor.structure,
        interaction=factor.interaction,
        deterministic="deterministic" in factor.tags or purity.is_deterministic(factor.name),
    )


def _refuse_twins(symbols: list[Symbol]) -> None:
    """Each name must mean one thing, or a printed rule would read back as another."""
    meanings: dict[tuple[str, str], Symbol] = {}
    keys = set()
    for symbol in symbols:
        if not _NAME.fullmatch(symbol.name) or symbol.name == ORIGINAL or symbol.name[0].isdigit():
            raise StudyError(f'"{symbol.name}" cannot be the name of a factor or operator. Choose another.')
        if symbol.key in keys:
            raise StudyError(f'"{symbol.key}" is both an annotated procedure and one of grammar.terms.')
        keys.add(symbol.key)
        for name in (symbol.name, symbol.key):
            other = meanings.setdefault((name, symbol.type), symbol)
            if other is not symbol:
                raise StudyError(f'{other.key} and {symbol.key} are both called "{name}". Change a @symbol.')


def _chosen_sites(sites: tuple[Site, ...], chosen: list[str] | None, file: str) -> dict[str, Site]:
    if not sites:
        raise StudyError(
            f"{file} has no line to evolve. Put `; @EMD @EvolveNextLine @return-type=number` above one, "
            "or let `pybridge port` find it."
        )
    named: dict[str, Site] = {}
    for site in sites:
        name = site.tags.get("symbol", site.procedure).lower()
        if not _NAME.fullmatch(name):
            raise StudyError(f'"{name}" cannot be the name of a decision ({site.place}).')
        named[f"{name}-{len(named) + 1}" if name in named else name] = site
    if chosen is None:
        return named
    for name in chosen or [""]:
        if name.lower() not in named:
            raise StudyError(f'grammar.sites: {file} has no decision "{name}". {suggestion(name, named)}')
    return {name.lower(): named[name.lower()] for name in chosen}
