"""Long lists, files and the table, array, csv and rnd extensions on both engines, warm."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pybridge
from pybridge.language.model import model_from_code
from scripts.benchmarks.measure import Row, least_seconds

CODE = """
extensions [table array csv rnd]
globals [rows words json result]
to prepare
  random-seed 1
  create-turtles 200 [ set size 1 + random 9 ]
  set words n-values 1000 [i -> (word "key-" i)]
  set rows n-values 10000 [i -> (list i random-float 100 precision random-float 1 3 one-of words)]
  csv:to-file "rows.csv" rows
  file-open "rows.txt" foreach rows [row -> foreach row file-write file-print ""] file-close
  set json table:to-json table:from-list map [row -> list (word first row) row] rows
end
"""
READ = 'file-open "rows.txt" set result 0 while [not file-at-end?] [ set result {} ] file-close'
WRITE = 'file-open "out.txt" {} file-close-all file-delete "out.txt"'
PROGRAMS = {
    "replace-item, 100,000 items": """let xs range 100000
        repeat 300000 [ let i random 100000 set xs replace-item i xs (item i xs + 1) ] set result sum xs""",
    "table, number keys": """let t table:make repeat 300000 [ let k random 50000
        table:put t k 1 + table:get-or-default t k 0 ] set result table:length t""",
    "table, string keys": """let t table:make repeat 300 [ foreach words [k ->
        table:put t k 1 + table:get-or-default t k 0 ] ] set result table:values t""",
    "table, list keys": """let t table:make repeat 200000 [ let k list random 99 random 99
        ifelse table:has-key? t k [ table:remove t k ] [ table:put t k 1 ] ] set result table:keys t""",
    "small tables": """repeat 50000 [ let t table:make table:put t "a" 1 table:put t "b" 2
        set result table:to-list t ]""",
    "table:group-agents": "repeat 1000 [ set result table:keys table:group-agents turtles [size] ]",
    "table:from-json": "set result table:length table:from-json json",
    "table:to-json": "set result length table:to-json table:from-list rows",
    "printing a table": "set result length (word table:from-list rows)",
    "array": """let a array:from-list range 1000 repeat 500 [ let i 1 while [i < 1000] [
        array:set a i (array:item a i + array:item a (i - 1)) / 2 set i i + 1 ] ]
        set result array:to-list a""",
    "rnd, one agent": "repeat 1000 [ set result rnd:weighted-one-of turtles [size] ]",
    "rnd, one item": "repeat 50000 [ set result rnd:weighted-one-of-list [1 2 3] [w -> w] ]",
    "rnd, many items": "repeat 50 [ set result rnd:weighted-n-of-list 300 range 1000 [w -> w] ]",
    "csv:from-file": 'set result last csv:from-file "rows.csv"',
    "csv:to-file": 'csv:to-file "out.csv" rows',
    "csv:from-row": READ.format('(csv:from-row file-read-line " ")'),
    "file-read": READ.format("file-read"),
    "file-read-line": READ.format("file-read-line"),
    "read-from-string": READ.format('read-from-string (word "[" file-read-line "]")'),
    "file-print": WRITE.format("foreach rows file-print"),
    "file-print, tiny numbers": WRITE.format("repeat 20000 [ file-print random-float 1e-5 ]"),
    "file-show, agents": WRITE.format("repeat 50 [ ask turtles [ file-show patch-here ] ]"),
    "file-open for each line": WRITE.format('repeat 2000 [ file-open "out.txt" file-print 1 file-close ]'),
}


def _times(engine: str) -> Iterator[tuple[float, object]]:
    with (
        TemporaryDirectory() as folder,
        pybridge.load(model_from_code(CODE, path=Path(folder, "model.nlogo")), engine) as world,
    ):
        world.command("prepare")
        for code in PROGRAMS.values():
            yield (
                least_seconds(partial(world.command, f"random-seed 2 {code}"), engine),
                world.report("result"),
            )


def rows() -> Iterator[Row]:
    for name, (ours, result), (theirs, expected) in zip(
        PROGRAMS, _times("native"), _times("netlogo"), strict=True
    ):
        yield Row(name, ours, "NetLogo", theirs, "" if result == expected else "DIFFERENT RESULT")
