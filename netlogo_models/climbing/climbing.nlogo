breed [ climbers climber ]

globals [
  route       ; for each level from the ground up, the one hold that bears weight
]

climbers-own [
  height      ; the level reached, from 0 on the ground to 12 at the top
  hold        ; the hold reached for next: "left", "middle" or "right"
  falls
]

to setup
  clear-all
  setup-climbers
  ask patches [ draw-wall ]
  ask climbers [ draw-climber ]
  reset-ticks
end

to setup-climbers
  clear-turtles
  set route reduce sentence map [ side -> n-values 3 [ side ] ] [ "middle" "left" "right" "middle" ]
  create-ordered-climbers climber-count [ set hold "middle" ]
end

to go
  if all-up? [ stop ]
  choose-holds
  climb
  ask climbers [ draw-climber ]
  tick
end

to choose-holds
  ask climbers [ set hold one-of sides ]
end

to climb
  ask climbers with [ height < length route ] [
    ifelse hold = item height route [
      set height height + 1
    ] [
      set height 0
      set falls falls + 1
    ]
  ]
end

to-report all-up?
  report all? climbers [ height = length route ]
end

to-report sides
  report [ "left" "middle" "right" ]
end

; The view shows the sound holds in green. The climbers cannot see that.
to draw-wall  ; patch procedure
  let level (pycor - 2) / 2
  set pcolor (ifelse-value
    pycor = 0                                          [ green - 1 ]
    pycor > 2 * length route                           [ sky + 3 ]
    level < 0 or level != int level or pxcor mod 7 = 0 [ gray + 3 ]
    item floor (pxcor / 7) sides = item level route    [ lime - 1 ]
                                                       [ brown + 1 ])
end

to draw-climber  ; climber procedure
  set shape "figure"
  set size 2
  set color blue
  setxy (7 * (position hold sides) + 1 + 5 * (who + 0.5) / climber-count) (2 * height + 1.4)
end
@#$#@#$#@
GRAPHICS-WINDOW
270
10
608
439
-1
-1
15.0
1
12
1
1
1
0
0
0
1
0
21
0
27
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

SLIDER
10
55
260
88
climber-count
climber-count
1
20
5.0
1
1
NIL
HORIZONTAL

MONITOR
10
98
135
143
highest
max [ height ] of climbers
0
1
11

MONITOR
141
98
260
143
falls
sum [ falls ] of climbers
0
1
11

PLOT
10
153
260
439
Height
moves
level
0.0
20.0
0.0
12.0
true
true
"" ""
PENS
"highest" 1.0 0 -13345367 true "" "plot max [ height ] of climbers"
"mean" 1.0 0 -7500403 true "" "plot mean [ height ] of climbers"

@#$#@#$#@
## WHAT IS IT?

A small world in which trying things at random teaches very little, because most of it can only be reached by doing many things right in a row.

## HOW IT WORKS

A wall has 12 levels, each with a left, a middle and a right hold. Only one of the three bears weight. In each tick, a climber reaches for a hold, and either rises a level or falls to the ground. Climbers know their height, and cannot see which holds are sound.

Here they choose at random, so an attempt reaches the top once in 531,441 times.

## HOW TO USE IT

Choose the CLIMBER-COUNT, press SETUP, then GO. Sound holds are green. The run ends when everyone is at the top.

## THINGS TO NOTICE

Each level is visited a third as often as the one below it. A climber who remembered every move would still know nothing of the upper half of the wall.

## THINGS TO TRY

Run `pybridge learn climbing`, and open the model that `pybridge export` writes from the result. Its climbers learned in rounds, each of which started from what the last had taught them. Then do the same with `--rounds 1`.

The BehaviorSpace experiment "random climbing" counts the falls, and records the heights, in 1,000 moves.

## EXTENDING THE MODEL

Let a climber see the hold that the one above has used.

## CREDITS AND REFERENCES

Iterative learning is described in Jäger, G. and Reisinger, D. (2022). Can we replicate real human behaviour using artificial neural networks? _Mathematical and Computer Modelling of Dynamical Systems_ 28(1), 95-109.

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
setup repeat 5 [ go ]
@#$#@#$#@
@#$#@#$#@
<experiments>
  <experiment name="random climbing" repetitions="10" runMetricsEveryStep="true">
    <setup>setup</setup>
    <go>go</go>
    <timeLimit steps="1000"/>
    <metric>max [ height ] of climbers</metric>
    <metric>sum [ falls ] of climbers</metric>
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
