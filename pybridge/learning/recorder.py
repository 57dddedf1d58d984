"""The procedures that are added to a model in memory, so that random play needs no call from Python per tick.

They report a table with a row for each decision: the columns below, and then the senses.
"""

import re

from pybridge.injection import AGENT_NUMBERED, NUMBER_OF_SELF
from pybridge.language.literals import to_netlogo
from pybridge.language.tokens import tokenize
from pybridge.learning.study import LearningStudy

TICK, STATE, CHOICE, PAYOFF, NUMBER, IDENTITY, TEAM, SENSES = range(8)
# A tie's row has the other end's number under CHOICE and its strength under PAYOFF.
DEAD, ALIVE, TIE, ENDED = range(4)

MARK = " ; [learning] "
"""Ends each line that holds a user's code, before the study's key, so that an error can name the key."""
_ROWS_PER_CALL = 2000


def procedures(study: LearningStudy) -> str:
    """In the template, `$name` stands for a name of ours, which cannot clash with the model's."""

    def code(key: str, text: object) -> str:
        return "".join(f"\n{line}{MARK}{key}" for line in str(text).split("\n")) + "\n"

    def value(key: str, text: object) -> str:
        return f"({code(key, text)})"

    places = [f"item {i} pybridge-situation" for i in range(len(study.senses))]
    padding = " 0" * (2 + len(study.senses))
    # A model that seeds itself would otherwise be dealt the same "random" actions in every episode.
    sources = (*study.netlogo_model.sources.values(), study.setup, study.go)
    reseeds = any(token.name == "random-seed" for source in sources for token in tokenize(source))
    parts = {
        "KEEP_SEED": "let pybridge-next random 2147483647" if reseeds else "",
        "RESEED": "random-seed pybridge-next" if reseeds else "",
        "SETUP": code("setup", study.setup),
        "GO": code("go", study.go),
        "AGENTS": code("agents", f"sort ({study.agents})"),
        "UNTIL": value("until", study.until),
        "IDENTITY": value("identity", study.identity or NUMBER_OF_SELF),
        "NUMBER": NUMBER_OF_SELF,
        "TEAM": value("team", study.team or 0),
        "SENSES": " ".join(value(f"sense {name}", sense) for name, sense in study.senses.items()),
        "PAYOFF": value("payoff", study.payoff),
        "LOW": value("min_payoff", study.min_payoff),
        "HIGH": value("max_payoff", study.max_payoff or 0),
        "TRAITS": " ".join(value(key, trait) for key, trait in study.traits().items()),
        "STORE": code("action", f"set {study.action} item pybridge-c {to_netlogo(study.actions)}"),
        "STAGE": code("stage", " ".join([study.stage, *(f"({p})" for p in places)])) if study.stage else "",
        "COUNT": str(len(study.actions)),
        "BEFORE": "[ pybridge-payoff ] of pybridge-a" if study.cumulative else "0",
        "SENSED": "[ pybridge-row ] of pybridge-a" if study.hindsight else "pybridge-r",
        "TIES": code("ties", f"sort ({study.ties})") if study.ties else "[]",
        "STRENGTH": value("strength", study.strength),
        "PADDING": padding,
        "TIES_BEFORE": "pybridge-ties pybridge-t" if study.ties and not study.hindsight else "[]",
        "TIES_AFTER": "pybridge-ties pybridge-t" if study.ties and study.hindsight else "[]",
        "TURTLE": AGENT_NUMBERED[False],
        "PATCH": AGENT_NUMBERED[True],
    }
    template = _TEMPLATE + (_TIES if study.ties else "")
    return re.sub(r"<([A-Z_]+)>", lambda found: parts[found[1]], template.replace("$", "pybridge-"))


_TEMPLATE = f"""
to $own-setup <SETUP> end
to $own-go <GO> end
to $setup <KEEP_SEED> $own-setup <RESEED> end
to $go <KEEP_SEED> $own-go <RESEED> end
to-report $agents report <AGENTS> end
to-report $payoff report <PAYOFF> end
to-report $payoff-range report (list <LOW> <HIGH>) end
to-report $traits report (list <IDENTITY> <TRAITS>) end
to-report $row report (list <NUMBER> <IDENTITY> <TEAM> <SENSES>) end
to-report $observe [ $deciders ] report map [ $a -> [ $row ] of $a ] $deciders end

to-report $clock
  let $now -1
  carefully [ set $now ticks ] [ ]
  report $now
end

to $act [ $deciders $choices ]
  (foreach $deciders $choices [ [ $a $c ] -> ask $a [ <STORE> ] ])
end

to-report $record [ $t $deciders $seen $choices ]
  let $links <TIES_BEFORE>
  let $before map [ $a -> <BEFORE> ] $deciders
  $go
  let $rows (map [ [ $a $r $c $b ] -> ifelse-value $a = nobody
    [ sentence (list $t {DEAD} $c 0) $r ]
    [ sentence (list $t {ALIVE} $c (([ $payoff ] of $a) - $b)) (<SENSED>) ]
  ] $deciders $seen $choices $before)
  report (sentence $rows $links (<TIES_AFTER>))
end

to-report $play [ $t $deciders $seen $choices $timed? ]
  let $end (list (list $t {ENDED} 0 0 0 <PADDING>))
  if empty? $deciders or <UNTIL> [ report $end ]
  let $now ifelse-value $timed? [ $clock ] [ 0 ]
  $act $deciders $choices
  let $rows $record $t $deciders $seen $choices
  if not $timed? or $clock != $now [ report $rows ]
  ; The model has stopped. If deaths stopped it, the tick did happen.
  report ifelse-value member? {DEAD} map [ $r -> item {STATE} $r ] $rows [ sentence $rows $end ] [ $end ]
end

to-report $wander [ $limit $timed? $varied? ]
  let $rows []
  let $t 0
  loop [
    let $deciders $agents
    let $choices n-values length $deciders [ random <COUNT> ]
    if not $varied? [ set $choices n-values length $choices [ 0 ] ]
    set $rows sentence $rows $play $t $deciders ($observe $deciders) $choices $timed?
    set $t $t + 1
    if $t = $limit or length $rows >= {_ROWS_PER_CALL} or item {STATE} last $rows = {ENDED} [ report $rows ]
  ]
end

to-report $follow [ $seen $choices $timed? ]
  let $patches? not empty? $seen and is-patch? first $agents
  let $deciders map [ $n -> ifelse-value $patches? [ <PATCH> ] [ <TURTLE> ] ] map first $seen
  report $play 0 $deciders $seen $choices $timed?
end

to-report $trials [ $situation $seeds ]
  let $rows []
  let $t 0
  foreach $seeds [ $seed ->
    let $of-seed []
    foreach range <COUNT> [ $choice ->
      random-seed $seed
      $setup
      let $deciders $agents
      let $choices fput $choice n-values (length $deciders - 1) [ random <COUNT> ]
      $act $deciders $choices
      ask first $deciders [ <STAGE> ]
      set $of-seed sentence $of-seed $record $t $deciders ($observe $deciders) $choices
      set $t $t + 1
    ]
    set $rows sentence $rows $of-seed
  ]
  report $rows
end
"""

# The agents' lists are joined eight at a time, since joining them one by one takes quadratic time.
_TIES = f"""
to-report $ties [ $t ]
  let $rows map [ $a -> [ map [ $l ->
    (list $t {TIE} ([ [ who ] of other-end ] of $l) ([ <STRENGTH> ] of $l) who <PADDING>)
  ] <TIES> ] of $a ] $agents
  while [ length $rows > 1 ] [
    let $parts $rows
    set $rows map [ $i -> reduce sentence sublist $parts $i min list ($i + 8) length $parts
    ] (range 0 length $parts 8)
  ]
  report ifelse-value empty? $rows [ [] ] [ first $rows ]
end
"""
