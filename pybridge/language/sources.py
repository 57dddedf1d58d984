"""A model's source files: reading them, following `__includes`, and pasting them into one."""

from collections.abc import Iterable
from pathlib import Path

from pybridge.errors import CompileError, ModelFileError, Place
from pybridge.language.limits import MAX_CODE_CHARACTERS, MAX_FILE_BYTES, MAX_INCLUDES
from pybridge.language.outline import outline

BREED_KEYWORDS = ("breed", "directed-link-breed", "undirected-link-breed")


def read_text(path: Path) -> str:
    """A model or an included file, with `\\n` line ends."""
    try:
        if not path.is_file():
            raise ModelFileError(f"Could not find the file {path}.{_other_case(path)}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ModelFileError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ModelFileError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise ModelFileError(f"Could not read {path}: {error.strerror}.") from None


def _other_case(path: Path) -> str:
    for other in path.parent.glob("*"):
        if other.name != path.name and other.name.lower() == path.name.lower():
            return f" There is a {other.name}: letter case matters on this system."
    return ""


def read_sources(path: Path, code: str) -> dict[str, str]:
    """The code tab under the model's file name, then each include under the name it is included by."""
    sources, seen = {path.name: code}, set()
    pending, size = [path.name], len(code)
    for file in pending:
        if size > MAX_CODE_CHARACTERS:
            raise ModelFileError(
                f"{path} has more code than the limit of {MAX_CODE_CHARACTERS:,} characters."
            )
        if "__includes" not in sources[file].lower():
            continue
        for item in outline(sources[file]).listed("__includes"):
            name, place = item.value, Place(file, item.line)
            if not isinstance(name, str) or not name.endswith(".nls") or "\0" in name:
                raise CompileError("Included files must end with .nls", place)
            included = (path.parent / name).resolve()
            if included in seen:
                continue
            seen.add(included)
            if len(seen) > MAX_INCLUDES:
                raise CompileError(f"A model may include at most {MAX_INCLUDES} files.", place)
            try:
                sources[name] = read_text(included)
            except ModelFileError as error:
                raise CompileError(str(error), place) from None
            size += len(sources[name])
            pending.append(name)
    return sources


def paste_together(sources: Iterable[str]) -> str:
    """One file that means the same as the sources: declarations merged and first, comments kept."""
    head: list[str] = []
    bodies = []
    lists: dict[str, int] = {}
    for code in sources:
        position = 0
        for declaration in outline(code).declarations:
            keyword, close = declaration.keyword, declaration.close
            head.append(code[position : keyword.start])
            position = close.end
            if keyword.name in BREED_KEYWORDS:
                head.append(code[keyword.start : position])
            elif keyword.name in lists:
                items = declaration.items
                if keyword.name == "extensions":
                    known = outline(head[lists[keyword.name]] + "]").listed("extensions")
                    new = [item.text for item in items if item.name not in {token.name for token in known}]
                    head[lists[keyword.name]] += "".join(f" {name} " for name in new)
                elif items:
                    head[lists[keyword.name]] += "\n  " + code[items[0].start : close.start]
            elif keyword.name != "__includes":
                lists[keyword.name] = len(head)
                head += [code[keyword.start : close.start], "]"]
        if position:
            rest_of_line = code[position:].partition("\n")[0]
            comment = rest_of_line if rest_of_line.lstrip().startswith(";") else ""
            head.append(comment + "\n")
            position += len(comment)
        bodies.append(code[position:].strip("\n"))
    return "\n\n".join(part for part in ("".join(head).strip("\n"), *bodies) if part) + "\n"
