"""CSV files as spreadsheets save them: the one reader and the one writer.

    table = read_table("observed.csv", ["tick", "share"])
    table.numbers("share")

The reader takes commas, semicolons or tabs, decimal commas, titles above the header, empty rows and any
letter case. Where a cell could mean two things, it names the line, the value and the fix.
"""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import TYPE_CHECKING, Literal, TextIO, TypeAlias

from pybridge.errors import PybridgeError
from pybridge.spelling import fold, suggest

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 100_000_000
MAX_TITLE_ROWS = 50
MAX_CELLS_NAMED = 5

DecimalMark: TypeAlias = Literal[".", ","]
Row: TypeAlias = tuple[int, list[str]]

# Ties go to the first, so that a single column of decimal commas stays in one piece.
_SEPARATORS = ";\t,"
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '\u2019]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}
_TYPOGRAPHY = str.maketrans("\u2212\xa0\u202f\uff0e", "-  .")
_MISSING = ("", "na", "n/a", "#n/a", "nan")
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class TableError(PybridgeError):
    """A CSV file cannot be read, or does not hold what was asked of it."""


@dataclass(frozen=True)
class Table:
    """The rows below a header, as text. Columns are found by name in any letter case."""

    path: Path
    columns: list[str]
    rows: list[list[str]]
    lines: list[int]
    """Where each row starts in the file."""
    separator: str
    decimal: DecimalMark | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, column: str) -> bool:
        return fold(column) in map(fold, self.columns)

    def texts(self, column: str) -> list[str]:
        """The column's cells, trimmed, with accents in their composed form."""
        index = self._index(column)
        cells = (unicodedata.normalize("NFC", row[index]).replace("\xa0", " ") for row in self.rows)
        return [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]

    def numbers(self, column: str, *, allow_empty: bool = False) -> list[float]:
        """The column as finite numbers. With `allow_empty`, a cell that is empty or NA becomes NaN."""
        cells = self.texts(column)
        readings = {cell: _readings(cell) for cell in set(cells)}
        mark = self.decimal or self._decimal_mark(readings.values())
        numbers, faults = [], []
        for line, cell in zip(self.lines, cells, strict=True):
            options = readings[cell]
            if mark in options:
                numbers.append(options[mark])
            elif len(set(options.values())) == 1 and mark is None:
                numbers.append(options["." if "." in options else ","])
            elif allow_empty and cell.lower() in _MISSING:
                numbers.append(math.nan)
            else:
                faults.append((line, cell))
        if faults:
            named = [
                f'{self.path.name}, line {line}, column "{column}": {_fault(cell, mark)}'
                for line, cell in faults[:MAX_CELLS_NAMED]
            ]
            more = len(faults) - len(named)
            raise TableError("\n".join(named) + (f"\n... and {more} more cells." if more else ""))
        return numbers

    def is_numeric(self, column: str) -> bool:
        """Whether the column has cells, and all that are not empty or NA look like numbers."""
        cells = {cell for cell in self.texts(column) if cell.lower() not in _MISSING}
        return bool(cells) and all(map(_readings, cells))

    def _index(self, column: str) -> int:
        found = [index for index, name in enumerate(self.columns) if fold(name) == fold(column)]
        if len(found) > 1:
            raise TableError(f'{self.path.name} has {len(found)} columns called "{column}". Rename one.')
        if not found:
            names = ", ".join(name[:40] for name in self.columns[:30] if name)
            hint = suggest(column, self.columns)
            raise TableError(f'{self.path.name} has no column "{column}".{hint} Its columns are: {names}.')
        return found[0]

    def _decimal_mark(self, readings: Iterable[dict[str, float]]) -> str | None:
        """The mark that the column shows, or else the file. None if nothing settles what 1.234 means."""
        readings = list(readings)
        marks = Counter(next(iter(options)) for options in readings if len(options) == 1)
        if marks:
            return max(".,", key=lambda mark: marks[mark])
        if all(len(set(options.values())) < 2 for options in readings):
            return None
        if not self._marks_in_file and self.separator == ",":
            return None if any("," in cell for row in self.rows for cell in row if _readings(cell)) else "."
        return next(iter(self._marks_in_file)) if len(self._marks_in_file) == 1 else None

    @cached_property
    def _marks_in_file(self) -> set[str]:
        marks: set[str] = set()
        for column in zip(*self.rows, strict=True):
            readings = [_readings(cell) for cell in set(column) if cell]
            if all(readings):
                marks.update(*(options for options in readings if len(options) == 1))
        return marks


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it: 1,5 has one reading and 1,500 has two."""
    cell = cell.translate(_TYPOGRAPHY)
    found = {}
    for mark, pattern in _NUMBER.items():
        if pattern.fullmatch(cell):
            value = float(re.sub(rf"[^\d{mark}eE+-]", "", cell).replace(",", "."))
            if math.isfinite(value):
                found[mark] = value
    return found


def _fault(cell: str, mark: str | None) -> str:
    options = _readings(cell)
    if not cell:
        return "the cell is empty. Fill it in or delete the row."
    if len(options) == 2:
        return (
            f'"{cell}" could be {options["."]:g} or {options[","]:g}. '
            "Save the file with decimal points, commas between cells and no thousands separators."
        )
    if options:
        return f'"{cell}" does not use "{mark}" as its decimal mark, as the others do. Write them alike.'
    if cell.endswith("%"):
        return f'"{cell}" is a percentage. Format the column as plain numbers, on the model\'s scale.'
    return f"{cell[:40]!r} is not a number. Correct it or delete the row."


def read_table(path: str | Path, columns: Sequence[str] = (), *, decimal: DecimalMark | None = None) -> Table:
    """Read a UTF-8 CSV file that has a header, at least one row and each of `columns`."""
    path = Path(path)
    text = _read_text(path)
    separator, header_line = _find_header(text, columns, path)
    rows = _rows(text, separator, path, strict_from=header_line)
    _, header = next(rows)
    width = _extent(header)
    table = Table(path, header[:width], [], [], separator, decimal)
    for name in columns:
        table.texts(name)
    for line, cells in rows:
        if len(cells) > len(header) and _extent(cells) > width:
            raise TableError(
                f"{path.name}, line {line} has {_extent(cells)} cells, but the header on line {header_line} "
                f'has {width}. Put quotes around any value that holds "{separator}".'
            )
        # Files that were pasted together repeat the header.
        if cells != header and any(cells[:width]):
            table.rows.append(cells[:width] + [""] * (width - len(cells)))
            table.lines.append(line)
        if len(table) * width > MAX_BYTES:
            raise TableError(f"{path.name} has more than the {MAX_BYTES:,} cells that a table may have.")
    if not table.rows:
        raise TableError(f"{path.name} has no rows below its header (line {header_line}).")
    return table


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TableError(f"{path.name} is larger than the {MAX_BYTES // 10**6} MB that a table may be.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise TableError(
            f'{path.name} is not UTF-8 text. In your spreadsheet, save it as "CSV UTF-8".'
        ) from None
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None


def _rows(text: str, separator: str, path: Path, strict_from: int | None = None) -> Iterator[Row]:
    """The rows that hold anything. From line `strict_from` on, a stray quote is an error."""
    skipped = (strict_from or 1) - 1
    source = islice(io.StringIO(text), skipped, None)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=bool(strict_from))
    line = skipped + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        if strict_from:
            raise TableError(
                f"{path.name}, line {line}: {error}. Check that the row's quotes are paired."
            ) from None


def _extent(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _find_header(text: str, columns: Sequence[str], path: Path) -> tuple[str, int]:
    """The separator and line that show most of the wanted names, or else start the widest table."""
    wanted = set(map(fold, columns))
    candidates = []
    for separator in _SEPARATORS:
        rows = list(islice(_rows(text[:1_000_000], separator, path), 2 * MAX_TITLE_ROWS))
        width = mode(_extent(cells) for _, cells in reversed(rows)) if rows else 0
        for line, cells in rows[: MAX_TITLE_ROWS + 1]:
            names = [cell for cell in cells if cell and not _readings(cell)]
            full = _extent(cells) >= width and len(names) >= max(1, _extent(cells) - 1)
            matches = len(wanted.intersection(map(fold, cells)))
            candidates.append(((matches, full, width if full else len(names), -line), separator, line))
    if not candidates:
        raise TableError(f"{path.name} is empty, or is not a CSV file.")
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _as_cell(value: object) -> object:
    if isinstance(value, str):
        # A leading apostrophe tells a spreadsheet that what follows is text, not a formula.
        return "'" + value if _FORMULA.match(value) and not _NUMBER["."].fullmatch(value) else value
    return "" if isinstance(value, float) and math.isnan(value) else value


def write_table(target: str | Path | TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write CSV to a path or an open stream. No text in it can become a spreadsheet formula."""
    _write(target, header, (map(_as_cell, row) for row in rows))


def _write(target: str | Path | TextIO, header: Iterable[str], cells: Iterable[Iterable[object]]) -> None:
    if isinstance(target, str | Path):
        try:
            with Path(target).open("w", encoding="utf-8", newline="") as stream:
                return _write(stream, header, cells)
        except OSError as error:
            raise TableError(f"Cannot write {target}: {error.strerror}.") from None
    writer = csv.writer(target, lineterminator="\n")
    writer.writerow(map(_as_cell, header))
    writer.writerows(cells)
    return None


def write_frame(target: str | Path | TextIO, frame: "pd.DataFrame") -> None:
    """`write_table` for a DataFrame, without its index."""
    columns = []
    for _, column in frame.items():
        cells = column.astype(object).where(column.notna(), None).tolist()
        columns.append(cells if column.dtype.kind in "biuf" else map(_as_cell, cells))
    _write(target, map(str, frame.columns), zip(*columns, strict=True))
