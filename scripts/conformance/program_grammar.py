"""A grammar of NetLogo programs that always end. Most are well typed, and a few fail on purpose as they run.

In a form, `{num}` is a reporter of that sort, `{num:T}` one that turtles run, and `{num+x}` one that may
also use the number `x`. A form that starts with initials and a colon is only for those kinds of agent.
"""

import random
import re
from collections.abc import Iterator
from itertools import count

DECLARATIONS = """globals [g h xs anything]
breed [wolves wolf]
directed-link-breed [roads road]
undirected-link-breed [pals pal]
turtles-own [energy]
wolves-own [fat]
patches-own [food]
links-own [weight]"""
START = (
    "set xs [3 1 2] crt 4 [ setxy random-xcor random-ycor set energy random 4 ] create-wolves 3 [ fd 1 ] "
    "ask n-of 3 turtles [ create-pal-with one-of other turtles ] ask wolf 4 [ create-roads-to other wolves ] "
    "ask patches [ set food random 3 ] reset-ticks"
)

LEAVES = {
    "num": """g; h; 0; 1; 2; 3; -1; 7; 0.5; -2.25; 0.1; 45; 360; 1e10; ticks; random-xcor; random-pycor
        T: energy; T: who; T: heading; T: xcor; T: dy; TP: food; TP: pxcor; L: weight; L: link-length""",
    "small": "0; 1; 2; 3; (random 4); 1.5",
    "bool": "true; false; (random 2 = 0); TL: hidden?",
    "str": '""; "a"; "bc"; "Abc a"; T: shape',
    "list": "xs; [1 2 3]; [0.5 -1 4 4]; [7]; [2 0 2 9 1]",
    "any": "anything; nobody; []; TPL: self",
    "turtles": """turtles; wolves; T: (other turtles); TP: turtles-here; T: link-neighbors
        T: out-road-neighbors; TP: wolves-here; L: both-ends""",
    "patches": "patches; TP: neighbors; TP: neighbors4",
    "links": "links; roads; T: my-links; T: my-in-roads",
    "turtle": "(turtle 0); (wolf 5); (one-of turtles); T: self; L: end1",
    "patch": "(patch 0 0); (one-of patches); T: patch-here; P: self",
    "do": "set g g + 1; set h random-float 1; O: tick; T: fd 1; T: rt random 90; TP: set food food + 1",
}
FORMS = {
    "num": """{num} + {num}; {num} - {num}; {num} * {num}; {num} / (g + 0.5); {num} / (h + {small})
        - {num}; {num} mod (g + 3); remainder {num} (g + 2); abs {num}; floor {num}; round {num}
        int {num}; ceiling {num}; sqrt abs {num}; sin {num}; cos {num}; atan {num} (g + 1)
        ln (g + 1 + abs {num}); exp sin {num}; (g + {small}) ^ {small}; precision {num} {small}
        subtract-headings {num} {num}; random {num}; random-float {num}; random-normal {num} {small}
        random-exponential {num}; random-poisson {small}; random-gamma (0.5 + {small}) 2; length {list}
        length {str}; sum {list}; mean lput g {list}; max lput g {list}; min {list}; median lput g {list}
        variance sentence xs {list}; first {list}; last {list}; item {small} {list}; one-of {list}
        reduce + {list}; reduce [[<x> <y>] -> {num+x+y}] {list}; ifelse-value {bool} [{num}] [{num}]
        ifelse-value {bool} [{num}] {bool} [{num}] [{num}]; count {turtles}; count {patches}
        count {links}; [{num:T}] of {turtle}; [{num:P}] of {patch}; runresult [<x> -> {num+x}] {num}
        number-of {num} {list}; wrap-color {num}; scale-color red {num} 0 (g + 9)
        runresult "g + random 3"; TP: distance {turtle}; TP: distancexy {small} {small}
        TP: towards {patch}; TP: sum [food] of neighbors; T: [fat] of one-of wolves
        ifelse-value is-number? anything [anything] [{num}]; first list anything 0""",
    "bool": """{num} < {num}; {num} >= {num}; {num} = {num}; {any} = {any}; {any} != {any}; {str} < {str}
        {bool} and {bool}; {bool} or {bool}; {bool} xor {bool}; not {bool}; empty? {list}
        member? {num} {list}; member? {str} {str}; any? {turtles}; any? {patches}; not any? {turtles}
        count {turtles} > {small}; all? {turtles} [{bool:T}]; is-number? {any}; is-list? {any}
        is-wolf? {any}; member? {turtle} {turtles}; T: can-move? {num}; T: link-neighbor? {turtle}""",
    "str": """word {any} {str}; word {num}; word {str} {list} {bool}; reverse {str}; remove {str} {str}
        bf word "x" {str}; substring (word "abcd" {str}) 1 (1 + {small})
        ifelse-value {bool} [{str}] [{str}]""",
    "list": """list {num} {num}; list {num} {num} {num}; fput {num} {list}; lput {num} {list}; bf {list}
        bl {list}; sentence {list} {num}; reverse {list}; sort {list}; shuffle {list}
        remove-duplicates {list}; range {small}; remove {num} {list}; replace-item {small} {list} {num}
        remove-item 0 {list}; n-of {small} {list}; up-to-n-of {small} {list}; sublist {list} 0 {small}
        modes {list}; n-values {small} [<x> -> {num+x}]; map [<x> -> {num+x}] {list}
        filter [<x> -> {bool+x}] {list}; map abs {list}; sort-by > {list}
        map [[<x> <y>] -> {num+x+y}] xs reverse xs; [{num:T}] of {turtles}; [{num:P}] of {patches}
        [{num:L}] of {links}; map [<t> -> [who] of <t>] sort-on [{num:T}] {turtles}""",
    "any": """{num}; {bool}; {str}; {list}; {turtle}; {patch}; {turtles}; {links}; list {any} {any}
        sort {patches}; position {num} {list}; ifelse-value {bool} [{any}] [{any}]; one-of {links}
        TP: patch-at {num} {num}""",
    "turtles": """{turtles} with [{bool:T}]; {turtles} with-max [{num:T}]; up-to-n-of {small} {turtles}
        n-of {small} {turtles}; min-n-of {small} {turtles} [{num:T}]; turtle-set {turtle} {turtles}
        turtles-on {patches}; wolves-on {patch}; T: other {turtles}; TP: {turtles} in-radius {small}
        T: {turtles} in-cone {small} 120; TP: turtles-at {small} 0
        turtle-set [link-neighbors] of {turtles}""",
    "patches": """{patches} with [{bool:P}]; {patches} with-min [{num:P}]; n-of {small} {patches}
        patch-set {patch} {patches}; TP: {patches} in-radius {small}; TP: patches at-points [[1 0] [-1 2]]
        T: patches in-cone {small} 90; patches with [pxcor = {small}]; P: other {patches}""",
    "links": "{links} with [{bool:L}]; up-to-n-of {small} {links}; link-set [my-links] of {turtles}",
    "turtle": "one-of {turtles}; max-one-of {turtles} [{num:T}]; one-of {turtles} with [{bool:T}]",
    "patch": """one-of {patches}; min-one-of {patches} [{num:P}]; patch {small} 0; T: patch-ahead {small}
        T: patch-left-and-ahead {num} 1; one-of {patches} with [{bool:P}]""",
    "do": """{do} {do}; {do} {do}; set g {num}; set h {num}; set xs up-to-n-of 6 {list}
        set anything {any}; print {any}; show {any}; let <x> {num} {do+x} set <x> {num+x} {do+x}
        let <v> {any} {do} set <v> list <v> {num} print <v>; if {bool} [ {do} ]
        ifelse {bool} [ {do} ] [ {do} ]; repeat {small} [ {do} ]; if {bool} [ stop ]
        let <i> 0 while [<i> < 3 and {bool}] [ set <i> <i> + 1 {do} ]; foreach {list} [<x> -> {do+x}]
        let <x> {num} let <f> [-> set <x> {num+x}] run <f> {do+x} run <f> print <x>
        carefully [ {do} ] [ print error-message ]; with-local-randomness [ {do} ]
        O: ask {turtles} [ {do:T} ]; O: ask {turtles} [ {do:T} {do:T} ]; O: ask {patches} [ {do:P} ]
        ask {turtle} [ {do:T} ]; ask {patch} [ {do:P} ]; ask {links} [ {do:L} ]
        TP: ask neighbors4 [ {do:P} ]; T: ask link-neighbors [ {do:T} ]; O: crt {small} [ {do:T} ]
        O: create-wolves {small}; O: diffuse food 0.3; O: cro {small} [ {do:T} ]
        T: if count turtles < 30 [ hatch 1 [ {do:T} ] ]; TL: if {bool} [ die ]
        P: if count turtles < 30 [ sprout-wolves 1 ]; T: set energy {num}; T: rt {num}
        T: set heading {num}; T: fd 3 * sin {num}; T: bk {small}; T: jump {small}
        T: setxy sin {num} cos {num}; T: face {turtle}; T: move-to {patch}; T: set breed wolves
        T: set color {num}; T: uphill food; T: downhill4 food; T: create-pals-with other {turtles}
        T: create-roads-to up-to-n-of 2 other turtles [ {do:L} ]; TP: set food {num}; TP: set pcolor {num}
        L: set weight {num}; L: tie; TL: set label {any}""",
}
_HOLE = re.compile(r"\{(\w+)(?::([TPL]))?((?:\+\w)*)\}")


class Writer:
    def __init__(self, generator: random.Random) -> None:
        self.generator = generator
        self.serial = count()
        self.banned: tuple[str, ...] = ()

    def procedures(self) -> Iterator[str]:
        self.banned = ("number-of", "stop")
        body, result = (self.write(sort, "-", 2, ("n",)) for sort in ("do", "num"))
        self.banned = ()
        yield f"to-report number-of [n ns] foreach ns [k -> if k = n [report k]] {body} report {result} end"

    def line(self) -> str:
        """A command or a reporter for the observer."""
        sort = self.generator.choice(["do", "do", "do", "num", "list", "any"])
        return "> " * (sort == "do") + self.write(sort, "O", self.generator.randint(2, 4), ())

    def write(self, sort: str, agent: str, depth: int, numbers: tuple[str, ...]) -> str:
        choose = self.generator.choice
        if depth <= 0 or sort not in FORMS or self.generator.random() < 0.12:
            if sort == "num" and numbers and self.generator.random() < 0.6:
                return choose(numbers)
            return choose(self._forms(LEAVES[sort], agent))
        serial = next(self.serial)
        form = re.sub(r"<(\w)>", rf"\g<1>{serial}", choose(self._forms(FORMS[sort], agent)))

        def fill(hole: re.Match[str]) -> str:
            more = tuple(f"{name}{serial}" for name in hole[3].split("+") if name)
            return self.write(hole[1], hole[2] or agent, depth - 1, numbers + more)

        code = _HOLE.sub(fill, form)
        return code if sort == "do" else f"({code})"

    def _forms(self, text: str, agent: str) -> list[str]:
        found = []
        for form in re.split(r"[;\n]\s*", text):
            limited = re.fullmatch(r"([OTPL]+): (.*)", form)
            if (not limited or agent in limited[1]) and not any(word in form for word in self.banned):
                found.append(limited[2] if limited else form)
        return found
