"""Which factors are plainly deterministic. Whatever is in doubt counts as random."""

from collections.abc import Iterable

from pybridge.language.model import Model
from pybridge.language.outline import outline
from pybridge.language.primitives import all_primitives
from pybridge.language.tokens import Token, tokenize

_READING = """report let if ifelse ifelse-value map filter reduce n-values range count any? all? with other
    ticks self myself turtles patches links neighbors neighbors4 turtles-here patch-here distance distancexy
    min max mean median sum item position first last length"""
_HARMLESS = frozenset(_READING.split())
_MAKING_AGENTS = ("create-", "hatch-", "sprout-")


class Purity:
    """Judges code of one model by its tokens, following the procedures that it calls."""

    def __init__(self, model: Model) -> None:
        self._primitives = all_primitives(model.dialect)
        self._bodies = {
            definition.name: definition.tokens[2:-1]
            for code in model.sources.values()
            for definition in outline(code).definitions
        }

    def is_deterministic(self, code: str) -> bool:
        waiting: list[Iterable[Token]] = [tokenize(code)]
        followed = set()
        for tokens in waiting:
            for token in tokens:
                if token.name in self._bodies:
                    if token.name not in followed:
                        followed.add(token.name)
                        waiting.append(self._bodies[token.name])
                elif not self._harmless(token):
                    return False
        return True

    def _harmless(self, token: Token) -> bool:
        if isinstance(token.value, str):
            return False  # It may be code for `runresult`.
        if token.name in self._primitives:
            return token.name in _HARMLESS or self._primitives[token.name].pure
        return ":" not in token.name and not token.name.startswith(_MAKING_AGENTS)
