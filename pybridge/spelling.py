"""Names as people write them: what counts as the same name, and what a misspelt one may have meant."""

import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches


def fold(text: str) -> str:
    """What is left of a name once letter case, spacing and the way accents are stored are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence, with a space before it, that offers the nearest known name; or nothing."""
    folded = {fold(each): each for each in known}
    nearest = get_close_matches(fold(name), folded, n=1)
    return f' Did you mean "{folded[nearest[0]]}"?' if nearest else ""


def suggestion(name: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    listed = f"The choices are: {', '.join(known)}." if known else "There are none."
    return suggest(name, known).lstrip() or listed
