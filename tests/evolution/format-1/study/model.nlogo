turtles-own [ wealth risk age choice ]

to setup
  clear-all
  create-turtles 8 [ set wealth random-float 1 set risk random-float 1 set age random-float 1 ]
  reset-ticks
end

to go
  ask turtles [ decide ]
  tick
end

to decide
  set choice
    ; @EMD @EvolveNextLine @return-type=number
    wealth
end

to-report miss
  report mean [ abs (choice - (wealth - 2 * risk) + random-normal 0 blur) ] of turtles
end

; @EMD @Factor @return-type=number
to-report whim
  report random-float 1
end

@#$#@#$#@
GRAPHICS-WINDOW
0
0
200
200
-1
-1
13.0
1
10
1
1
1
0
1
1
1
-16
16
-16
16
1
1
1
ticks
30.0

SLIDER
0
0
200
200
blur
blur
0
100
0.5
1
1
NIL
HORIZONTAL

@#$#@#$#@
@#$#@#$#@
default
true
0
Circle -7500403 true true 0 0 300

airplane
true
0
Circle -7500403 true true 0 0 300

arrow
true
0
Circle -7500403 true true 0 0 300

box
true
0
Circle -7500403 true true 0 0 300

bug
true
0
Circle -7500403 true true 0 0 300

circle
true
0
Circle -7500403 true true 0 0 300

dot
true
0
Circle -7500403 true true 0 0 300

house
true
0
Circle -7500403 true true 0 0 300

line
true
0
Circle -7500403 true true 0 0 300

person
true
0
Circle -7500403 true true 0 0 300

sheep
true
0
Circle -7500403 true true 0 0 300

square
true
0
Circle -7500403 true true 0 0 300

star
true
0
Circle -7500403 true true 0 0 300

triangle
true
0
Circle -7500403 true true 0 0 300

turtle
true
0
Circle -7500403 true true 0 0 300

wolf
true
0
Circle -7500403 true true 0 0 300

x
true
0
Circle -7500403 true true 0 0 300
@#$#@#$#@
NetLogo 6.4.0
@#$#@#$#@
@#$#@#$#@
@#$#@#$#@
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
@#$#@#$#@
0
@#$#@#$#@
