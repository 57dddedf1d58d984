breed [ households household ]

globals [
  town-share      ; the share of all households that had panels when this year began
]

patches-own [
  sunshine        ; 0 to 1: weak on the north slope, strong in the south
  district        ; "north-west", "north-east", "south-west" or "south-east"
]

households-own [
  income          ; 0 to 1: low in the west, high in the east
  roof-age        ; 0 (new) to 1 (worn out)
  panels?         ; whether the roof has solar panels
  next-door       ; the households on the surrounding patches
]

to setup
  clear-all
  ask patches [ survey-land ]
  ask patches [ sprout-households 1 [ move-in ] ]
  ask households [ set next-door households-on neighbors ]
  ask n-of (count households * pioneers / 100) households [ install-panels ]
  update-town-share
  reset-ticks
end

to survey-land  ; patch procedure
  set sunshine 1 - slope-shade * pycor / max-pycor
  set district word
    ifelse-value pycor > max-pycor / 2 [ "north" ] [ "south" ]
    ifelse-value pxcor > max-pxcor / 2 [ "-east" ] [ "-west" ]
  set pcolor scale-color green sunshine -0.3 1.3
end

to move-in  ; household procedure
  set income (1 - income-gap * (1 - xcor / max-pxcor)) * (0.8 + random-float 0.2)
  set roof-age random-float 1
  set panels? false
  set shape "house"
  set color white
  set size 0.6 + 0.4 * income
end

to go
  if ticks >= years [ stop ]
  ask households with [ not panels? ] [ consider-panels ]
  update-town-share
  tick
end

to consider-panels  ; household procedure
  ; The modeller's guess: those who can afford it follow the fashion of the town.
  let appeal income * town-share
  if random-float 1 < pace * appeal [ install-panels ]
end

to install-panels  ; household procedure
  set panels? true
  set color blue
end

to update-town-share
  set town-share share-of households
end

to-report share-of [ group ]
  report count group with [ panels? ] / count group
end

to-report neighbor-share  ; household reporter
  report share-of next-door
end

to-report district-share [ name ]
  report share-of households with [ district = name ]
end

; How much more common panels are next door to an owner than in the town as a whole.
to-report clustering
  report mean [ neighbor-share ] of households with [ panels? ] - town-share
end
@#$#@#$#@
GRAPHICS-WINDOW
225
10
713
499
-1
-1
20.0
1
10
1
1
1
0
0
0
1
0
23
0
23
1
1
1
years
10.0

BUTTON
10
10
110
48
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
115
10
215
48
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

TEXTBOX
12
62
212
80
The town
11
0.0
1

SLIDER
10
80
215
113
slope-shade
slope-shade
0
1
0.8
0.05
1
NIL
HORIZONTAL

SLIDER
10
115
215
148
income-gap
income-gap
0
1
0.8
0.05
1
NIL
HORIZONTAL

TEXTBOX
12
162
212
180
The market
11
0.0
1

SLIDER
10
180
215
213
pioneers
pioneers
1
25
8.0
1
1
%
HORIZONTAL

SLIDER
10
215
215
248
pace
pace
0
1
0.5
0.05
1
NIL
HORIZONTAL

SLIDER
10
250
215
283
years
years
1
50
20.0
1
1
NIL
HORIZONTAL

MONITOR
10
300
110
345
town-share
town-share
2
1
11

MONITOR
115
300
215
345
clustering
clustering
2
1
11

TEXTBOX
12
360
212
410
Blue houses have panels.\nLarger houses are richer.\nBrighter land is sunnier.
11
0.0
1

PLOT
723
10
1083
290
Panels by district
year
share
0.0
20.0
0.0
1.0
true
true
"" ""
PENS
"north-west" 1.0 0 -11221820 true "" "plot district-share \"north-west\""
"north-east" 1.0 0 -13345367 true "" "plot district-share \"north-east\""
"south-west" 1.0 0 -955883 true "" "plot district-share \"south-west\""
"south-east" 1.0 0 -2674135 true "" "plot district-share \"south-east\""

PLOT
723
297
1083
499
Clustering of panels
year
excess share
0.0
20.0
0.0
0.3
true
false
"" ""
PENS
"clustering" 1.0 0 -16777216 true "" "plot clustering"

@#$#@#$#@
## WHAT IS IT?

Solar panels spread through a town. Do households buy them because they can afford to, because their roof is sunny, or because others have them? The model holds one guess. It is the starting point of the pybridge tutorial, which finds a better rule from data.

## HOW IT WORKS

One household lives on each patch. Sunshine grows from north to south, and income from west to east, so the four districts hold the four combinations of poor and rich, shaded and sunny. A few pioneers, picked at random, have panels from the start.

Each year, every household without panels works out their appeal, and installs them with a chance of PACE times that appeal. The appeal is the household's income times the share of the whole town that has panels. Panels are never taken down.

## HOW TO USE IT

Press SETUP, then GO.

* SLOPE-SHADE: how much less sun the northern edge gets than the southern.
* INCOME-GAP: how much less the western edge earns than the eastern.
* PIONEERS: the percentage of households that start with panels.
* PACE: the yearly chance of installing when the appeal is 1.
* YEARS: when the run ends.

The upper plot shows the share of households with panels in each district. CLUSTERING is the share of panels next door to an owner, less the share in the whole town. It stays near 0 when owners are scattered at random.

## THINGS TO NOTICE

The rich east leads, and north and south move together. Nobody looks at their neighbors, yet clustering is often a little above 0, because rich households live side by side.

## THINGS TO TRY

Set INCOME-GAP to 0. What happens to the clustering?

The file adoption.csv, beside this model, holds 20 years of data from towns whose households follow another rule. Which districts lead there? Can you change the line that sets the appeal so that the model matches?

## EXTENDING THE MODEL

Let panels get cheaper as more are sold, or let households wait until their roof needs replacing.

## NETLOGO FEATURES

The households next door never change, so each household keeps them in an agentset instead of looking them up every year.

## CREDITS AND REFERENCES

Written for netlogo-pybridge, under the MIT licence. The town and its data are synthetic. Adoption that grows with the share of earlier adopters is the imitation term of the Bass diffusion model.
@#$#@#$#@
default
true
0
Polygon -7500403 true true 150 15 255 270 150 210 45 270

house
false
0
Polygon -7500403 true true 150 30 285 150 255 150 255 270 45 270 45 150 15 150
Polygon -16777216 false false 150 30 285 150 255 150 255 270 45 270 45 150 15 150
Rectangle -1 true false 125 190 175 268
@#$#@#$#@
NetLogo 6.4.0
@#$#@#$#@
@#$#@#$#@
@#$#@#$#@
<experiments>
  <experiment name="pace" repetitions="10" runMetricsEveryStep="true">
    <setup>setup</setup>
    <go>go</go>
    <metric>town-share</metric>
    <metric>clustering</metric>
    <steppedValueSet variable="pace" first="0.25" step="0.25" last="1"/>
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
1
@#$#@#$#@
