breed [ players player ]
breed [ marks mark ]  ; marks only show pots and numbers in the view

globals [
  groups            ; lists of four players
]

players-own [
  kind              ; "conditional", "free-rider", "hump" or "other"
  group-number
  contribution      ; in the latest round, from 0 to 20 tokens
  others-average    ; the mean contribution of the other three in that round
  seen              ; the OTHERS-AVERAGE that the latest contribution answered
  payoff
]

;;;
;;; Setup
;;;

to setup
  clear-all
  setup-players
  ask patches [ set pcolor white ]
  draw-groups
  reset-ticks
end

to setup-players
  clear-turtles
  create-ordered-players 4 * group-count [
    set kind (ifelse-value
      who < cooperators                             [ "conditional" ]
      who < cooperators + free-riders               [ "free-rider" ]
      who < cooperators + free-riders + hump-shaped [ "hump" ]
                                                    [ "other" ])
    set others-average first-guess
  ]
  form-groups
end

to form-groups
  let queue shuffle sort players
  set groups n-values group-count [ i -> sublist queue (4 * i) (4 * i + 4) ]
  foreach range group-count [ i ->
    foreach item i groups [ member -> ask member [ set group-number i ] ]
  ]
end

;;;
;;; The game
;;;

to go
  if strangers? [ form-groups ]
  ask players [ set seen others-average ]
  choose-contributions
  play-round
  draw-groups
  tick
end

to choose-contributions
  ask players [ set contribution rule-of-thumb ]
end

to-report rule-of-thumb  ; player reporter
  report (ifelse-value
    kind = "conditional" [ round (0.75 * others-average) ]
    kind = "free-rider"  [ 0 ]
    kind = "hump"        [ round (0.5 * min list others-average (20 - others-average)) ]
                         [ random 21 ])
end

to play-round
  foreach groups [ members ->
    let total total-of members
    foreach members [ member ->
      ask member [
        set payoff 20 - contribution + enhancement-factor * total / 4
        set others-average (total - contribution) / 3
      ]
    ]
  ]
end

to-report total-of [ members ]
  report sum map [ member -> [ contribution ] of member ] members
end

; For asking "what if?": the other three give any amounts with this average, each combination as likely.
to suppose-others-give [ average ]  ; player procedure
  let total round (3 * average)
  let least max list 0 (total - 40)
  let most min list 20 total
  let amounts [ -1 ]
  while [ last amounts < 0 or last amounts > 20 ] [
    let two n-values 2 [ least + random (most - least + 1) ]
    set amounts lput (total - sum two) two
  ]
  (foreach (remove self item group-number groups) amounts [ [ mate amount ] ->
    ask mate [ set contribution amount ]
  ])
end

;;;
;;; The view and the plots
;;;

to draw-groups
  ask marks [ die ]
  let columns ceiling sqrt (group-count * world-width / world-height)
  let rows ceiling (group-count / columns)
  let cell min list (world-width / columns) (world-height / rows)
  foreach range group-count [ i ->
    let x min-pxcor - 0.5 + cell * (i mod columns + 0.5)
    let y max-pycor + 0.5 - cell * (floor (i / columns) + 0.5)
    draw-group (item i groups) x y cell
  ]
end

; The gray disc is the most that a group can give, and the gold one what it gave.
to draw-group [ members x y cell ]
  draw-disc x (y - 0.22 * cell) (0.4 * cell) (gray + 4)
  draw-disc x (y - 0.22 * cell) (0.4 * cell * sqrt (total-of members / 80)) (yellow - 0.5)
  (foreach members [ -0.27 -0.09 0.09 0.27 ] [ [ member offset ] ->
    ask member [
      setxy (x + offset * cell) (y + 0.28 * cell)
      set shape "figure"
      set size 0.24 * cell
      set color kind-color
    ]
    create-ordered-marks 1 [
      setxy (x + (offset + 0.04) * cell) (y + 0.06 * cell)
      set size 0
      set label [ contribution ] of member
      set label-color black
    ]
  ])
end

to draw-disc [ x y diameter shade ]
  create-ordered-marks 1 [
    setxy x y
    set shape "disc"
    set size diameter
    set color shade
  ]
end

to-report kind-color  ; player reporter
  report item (position kind [ "conditional" "free-rider" "hump" "other" ]) (list sky red orange gray)
end

to plot-mean [ members ]
  if ticks > 0 and any? members [ plotxy ticks mean [ contribution ] of members ]
end

; Each answer is a small cross, since a single point is hard to see.
to plot-answers [ members ]
  if ticks = 0 [ stop ]
  ask members [
    foreach [ -0.2 0.2 ] [ tilt ->
      plot-pen-up
      plotxy (seen - 0.2) (contribution - tilt)
      plot-pen-down
      plotxy (seen + 0.2) (contribution + tilt)
    ]
  ]
end
@#$#@#$#@
GRAPHICS-WINDOW
270
10
806
415
-1
-1
11.0
1
11
1
1
1
0
0
0
1
0
47
0
35
1
1
1
ticks
4.0

BUTTON
10
10
86
45
NIL
setup
NIL
1
T
OBSERVER
NIL
NIL
NIL
NIL
1

BUTTON
96
10
172
45
NIL
go
T
1
T
OBSERVER
NIL
NIL
NIL
NIL
0

BUTTON
182
10
260
45
go once
go
NIL
1
T
OBSERVER
NIL
NIL
NIL
NIL
0

TEXTBOX
10
57
260
75
The game
12
0.0
1

SLIDER
10
77
260
110
group-count
group-count
1
30
11.0
1
1
groups of 4
HORIZONTAL

SLIDER
10
115
260
148
enhancement-factor
enhancement-factor
1
4
1.4
0.1
1
NIL
HORIZONTAL

SWITCH
10
153
260
186
strangers?
strangers?
0
1
-1000

TEXTBOX
10
198
260
216
The players (the rest give at random)
12
0.0
1

SLIDER
10
218
260
251
cooperators
cooperators
0
120
22.0
1
1
NIL
HORIZONTAL

SLIDER
10
256
260
289
free-riders
free-riders
0
120
13.0
1
1
NIL
HORIZONTAL

SLIDER
10
294
260
327
hump-shaped
hump-shaped
0
120
6.0
1
1
NIL
HORIZONTAL

SLIDER
10
332
260
365
first-guess
first-guess
0
20
14.0
1
1
tokens
HORIZONTAL

MONITOR
10
375
135
420
mean contribution
mean [ contribution ] of players
1
1
11

MONITOR
141
375
260
420
mean payoff
mean [ payoff ] of players
1
1
11

PLOT
815
10
1195
195
Mean contribution
round
tokens
0.0
10.0
0.0
20.0
true
true
"" ""
PENS
"conditional" 1.0 0 -13791810 true "" "plot-mean players with [ kind = \"conditional\" ]"
"free-rider" 1.0 0 -2674135 true "" "plot-mean players with [ kind = \"free-rider\" ]"
"hump" 1.0 0 -955883 true "" "plot-mean players with [ kind = \"hump\" ]"
"other" 1.0 0 -7500403 true "" "plot-mean players with [ kind = \"other\" ]"
"everyone" 1.0 0 -16777216 true "" "plot-mean players"

PLOT
815
202
1195
420
Answers to the others
others' average last round
contribution
-1.0
21.0
-1.0
21.0
true
true
"" ""
PENS
"conditional" 1.0 0 -13791810 true "" "plot-answers players with [ kind = \"conditional\" ]"
"free-rider" 1.0 0 -2674135 true "" "plot-answers players with [ kind = \"free-rider\" ]"
"hump" 1.0 0 -955883 true "" "plot-answers players with [ kind = \"hump\" ]"
"other" 1.0 0 -7500403 true "" "plot-answers players with [ kind = \"other\" ]"

@#$#@#$#@
## WHAT IS IT?

Four people can each put money into a common pot, which grows and is then shared equally. The group does best if all give everything, and each member does best by giving nothing. Yet in the laboratory many people give, as long as the others do.

This is the game of Fischbacher, Gächter and Fehr (2001), with the kinds of player that they found. Jäger and Reisinger (2022) used it to test agents that learn what to give with neural networks.

## HOW IT WORKS

A tick is one round. Each player gets 20 tokens and contributes from 0 to 20 of them. The group's total is multiplied by ENHANCEMENT-FACTOR and split four ways. A player's payoff is that share plus the tokens kept.

Players see only the average that the other three gave in the last round. They answer it by a rule of thumb, which is a rough sketch of what people of their kind did:

* **Conditional cooperators** (blue) give three quarters of that average.
* **Free riders** (red) give nothing.
* **Hump-shaped** players (orange) give half of the average up to 10, and less again above it.
* **Others** (gray) give at random.

## HOW TO USE IT

Press SETUP, then GO. GO ONCE plays one round. The number under each player is their contribution, and the gold disc shows how full the group's pot is.

* GROUP-COUNT is the number of groups.
* ENHANCEMENT-FACTOR is how much the pot grows. Below 4, a token given returns less than a token to the giver.
* STRANGERS? forms new groups at random before every round.
* COOPERATORS, FREE-RIDERS and HUMP-SHAPED are the numbers of each kind, filled in that order. Any seats left go to others.
* FIRST-GUESS is what players expect the others to give in the first round.

The upper plot follows each kind's mean contribution. The lower one marks every contribution against the average that it answered, and so traces each kind's strategy.

## THINGS TO NOTICE

Contributions fall from round to round, though half of the players are willing to cooperate and nobody changes strategy.

Cooperators who meet a generous random giver give more in the next round, but the effect soon fades.

## THINGS TO TRY

Set COOPERATORS to 44. Does cooperation last when there are no free riders at all?

Turn STRANGERS? off, and compare the groups that have a random giver with those that have none.

The BehaviorSpace experiment "free riders" varies their number, among strangers and among partners.

## EXTENDING THE MODEL

The rules of thumb ignore payoffs, so ENHANCEMENT-FACTOR changes what players earn but not what they give. `pybridge learn public-goods` trains a neural network for each player from their own payoffs and values, and `pybridge export` writes a copy of this model in which those networks decide.

Let players pay to punish those who gave less than they did.

## NETLOGO FEATURES

The groups are lists, not agentsets, so `play-round` draws no random numbers. It also draws nothing in the view: a program can set each `contribution` and then play very many rounds quickly.

## RELATED MODELS

Cooperation and Prisoner's Dilemma N-Person Iterated, in the Social Science section of the Models Library.

## CREDITS AND REFERENCES

* Fischbacher, U., Gächter, S. and Fehr, E. (2001). Are people conditionally cooperative? Evidence from a public goods experiment. _Economics Letters_ 71(3).
* Fischbacher, U. and Gächter, S. (2010). Social preferences, beliefs, and the dynamics of free riding in public goods experiments. _American Economic Review_ 100(1).
* Jäger, G. and Reisinger, D. (2022). Can we replicate real human behaviour using artificial neural networks? _Mathematical and Computer Modelling of Dynamical Systems_ 28(1), 95-109.

This model is part of pybridge, under the MIT licence.
@#$#@#$#@
default
true
0
Polygon -7500403 true true 150 15 45 270 255 270

disc
false
0
Circle -7500403 true true 0 0 300

figure
false
0
Circle -7500403 true true 108 10 84
Polygon -7500403 true true 112 102 188 102 235 175 210 192 186 155 186 295 157 295 150 215 143 295 114 295 114 155 90 192 65 175
@#$#@#$#@
NetLogo 6.4.0
@#$#@#$#@
setup go
@#$#@#$#@
@#$#@#$#@
<experiments>
  <experiment name="free riders" repetitions="20" runMetricsEveryStep="true">
    <setup>setup</setup>
    <go>go</go>
    <timeLimit steps="10"/>
    <metric>mean [ contribution ] of players</metric>
    <metric>mean [ payoff ] of players</metric>
    <steppedValueSet variable="free-riders" first="0" step="4" last="16"/>
    <enumeratedValueSet variable="strangers?">
      <value value="true"/>
      <value value="false"/>
    </enumeratedValueSet>
  </experiment>
</experiments>
@#$#@#$#@
@#$#@#$#@
default
0.0
-0.2 0 0.0 1.0
0.0 1 1.0 0.0
0.2 0 0.0 1.0
link direction
true
0
Line -7500403 true 150 150 90 180
Line -7500403 true 150 150 210 180
@#$#@#$#@
0
@#$#@#$#@
