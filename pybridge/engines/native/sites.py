"""A site is a place in NetLogo code and the name of the primitive there, packed into one number.

Compiled code passes it to whatever may fail, so errors have a file and line at no cost until they happen.
"""

from pybridge.errors import Place

_BITS = 20
_MASK = (1 << _BITS) - 1


class Sites:
    def __init__(self) -> None:
        self.texts = [""]
        self._numbers = {"": 0}

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self.texts)
            self.texts.append(text)
        return self._numbers[text]

    def encode(self, place: Place, name: str) -> int:
        return (place.line << _BITS | self.number(place.file)) << _BITS | self.number(name)

    def place(self, site: int) -> Place | None:
        return Place(self.texts[site >> _BITS & _MASK], site >> 2 * _BITS) if site else None

    def name(self, site: int) -> str:
        return self.texts[site & _MASK]
