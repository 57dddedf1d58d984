breed [ farmers farmer ]
breed [ crops crop ]      ; crops and tokens only show the game in the view
breed [ tokens token ]

globals [
  canal                   ; the farmers, from upstream to downstream
  variabilities           ; the chances of a dry and of a wet round, for each third of a game
  weather-draws           ; a number from 0 to 1 for every round of the batch
  games-played            ; in this batch
  rounds-played           ; in this game

  dry-chance              ; in this round
  wet-chance
  weather                 ; the latest round's draw
  investments             ; the latest round's, by position
  total-investment
  water                   ; what that total bought
  total-income            ; of all five farmers

  round-totals            ; investment in each round, summed over the batch's games
  investment-gini-total
  extraction-gini-total
  rounds-with-extraction
]

farmers-own [
  place                   ; 0 is upstream and 4 downstream
  investment              ; the latest one, from 0 to 10 tokens
  water-reaching          ; what the farmers upstream left
  extraction
  expected-cooperation    ; the part of their tokens that the others are expected to invest
  expected-share          ; the part of the water that is expected to come this far
  utilities               ; this decision's UTIL scores, or false until the rule asks for them
  disposition             ; from 0 to 1, drawn for each game: which rule of a MIX the farmer follows
  instruction             ; a number put here is invested in place of the rule's choice
  total-invested          ; over the batch
  total-extracted
]

;;;
;;; Setup
;;;

to setup
  clear-all
  setup-batch
  with-local-randomness [ draw-landscape ]
  reset-ticks
end

; A batch is one game for each group that played the treatment in the laboratory.
to setup-batch
  clear-turtles
  create-ordered-farmers 5 [
    set place who
    set instruction false
  ]
  set canal sort farmers
  set variabilities n-values 3 [ third -> variability item third treatment ]
  ; Drawn in advance, so that rules tried with the same seed meet the same weather.
  set weather-draws n-values (groups * 15) [ random-float 1 ]
  set games-played 0
  set round-totals n-values 15 [ 0 ]
  set investment-gini-total 0
  set extraction-gini-total 0
  set rounds-with-extraction 0
  start-game
end

to start-game
  set rounds-played 0
  set investments [ 0 0 0 0 0 ]
  set total-investment 0
  set water 0
  set total-income 0
  ask farmers [
    set investment 0
    set water-reaching 0
    set extraction 0
    set expected-cooperation eta
    set expected-share 1 - (place / 5) ^ (2 - eta)
    set disposition random-float 1
  ]
end

to-report groups
  report ifelse-value treatment = "nlh" [ 6 ] [ 5 ]
end

to-report variability [ letter ]
  if letter = "n" [ report [ 0 0 ] ]
  if letter = "l" [ report [ 0.17 0.17 ] ]
  report ifelse-value as-published? [ [ 0.33 0 ] ] [ [ 0.33 0.34 ] ]
end

;;;
;;; The game
;;;

to go
  if batch-over? [ stop ]
  start-game-if-due
  play-round
  with-local-randomness [ draw-round ]
  tick
end

; The same games as GO plays, with nothing drawn or plotted.
to play-batch
  while [ not batch-over? ] [
    start-game-if-due
    play-round
  ]
end

to-report batch-over?
  report games-played * 15 = length weather-draws
end

to start-game-if-due
  if rounds-played = 15 [ start-game ]
end

to play-round
  let chances item floor (rounds-played / 5) variabilities
  set dry-chance first chances
  set wet-chance last chances

  ask farmers [ invest ]
  set investments map [ member -> [ investment ] of member ] canal
  set total-investment sum investments
  set weather item (games-played * 15 + rounds-played) weather-draws
  set water water-for total-investment weather

  let flow water
  foreach canal [ member ->
    ask member [
      set water-reaching flow
      set extraction extraction-rule
      set flow flow - extraction
      set total-invested total-invested + investment
      set total-extracted total-extracted + extraction
      update-expectations
    ]
  ]
  set total-income 50 - total-investment + water - flow

  record-round
  set rounds-played rounds-played + 1
  if rounds-played = 15 [ set games-played games-played + 1 ]
end

; The water that a total investment buys, in steps of five tokens, in the weather that DRAW stands for.
to-report water-for [ total draw ]
  let step floor (total / 5)
  if draw < dry-chance      [ report item step [ 0 0 2  8 16 24  30  34  38  40  40 ] ]
  if draw >= 1 - wet-chance [ report item step [ 0 0 8 32 64 96 120 136 152 160 160 ] ]
  report                             item step [ 0 0 5 20 40 60  75  85  95 100 100 ]
end

to invest  ; farmer procedure
  set utilities false
  set investment ifelse-value is-number? instruction [ whole-up-to 10 instruction ] [ investment-rule ]
end

to update-expectations  ; farmer procedure
  let memory tau-1 * tau-1
  set expected-cooperation memory * expected-cooperation + (1 - memory) * (total-investment - investment) / 40
  (ifelse
    first-round? [ set expected-share ifelse-value water > 0 [ water-reaching / water ] [ 0 ] ]
    water > 0    [ set expected-share tau-2 * expected-share + (1 - tau-2) * water-reaching / water ])
end

to-report first-round?
  report rounds-played = 0
end

to-report income  ; farmer reporter
  report 10 - investment + extraction
end

; What an income is worth to a farmer who compares it with the others' mean income.
to-report utility [ mine theirs ]
  if mine > theirs [ report mine - alpha * (mine - theirs) ]
  report mine + beta * (theirs - mine)
end

to-report whole-up-to [ limit amount ]
  if amount <= 0 [ report 0 ]
  if amount >= limit [ report limit ]
  report round amount
end

;;;
;;; The two decisions
;;;

to-report investment-rule  ; farmer reporter
  report
    ; @EMD @EvolveNextLine @return-type=investment @symbol=invest
    argmax (add rand util)
end

to-report extraction-rule  ; farmer reporter
  report
    ; @EMD @EvolveNextLine @return-type=extraction @symbol=extract
    usual
end

;;;
;;; The paper's nine factors. Each is a farmer reporter that scores the investments 0 to 10.
;;;

; @EMD @Factor @return-type=scores @symbol=self
to-report selfish
  report near 0
end

; @EMD @Factor @return-type=scores
to-report alt
  report near 10
end

; @EMD @Factor @return-type=scores
to-report rand
  report n-values 11 [ random-float 1 ]
end

; A trembling hand: the normal density about a base investment.
; @EMD @Factor @return-type=scores
to-report pseu
  let height 1 / (noise * sqrt (2 * pi))
  report n-values 11 [ x -> height * exp (-0.5 * (x - base) * (x - base) / (noise * noise)) ]
end

; Open as a selfish or a generous type, then invest more the better the last investment paid.
; @EMD @Factor @return-type=scores
to-report heur
  if first-round? [
    let selfish? random-float 1 < p-selfish
    report n-values 11 [ x -> ifelse-value selfish? = (x <= 5) [ random-float 1 ] [ 0 ] ]
  ]
  let aim 10 * trust * impact ^ (extraction - investment)
  report near ifelse-value aim < 10 [ aim ] [ 10 ]
end

; The chance of each investment for a farmer who weighs its expected utility.
; @EMD @Factor @return-type=scores @deterministic
to-report util
  if utilities = false [
    let others 40 * expected-cooperation
    let my-part expected-share * (1 - alpha) * (1 - beta)
    let weights n-values 11 [ x -> expected-weight x others my-part ]
    let total sum weights
    set utilities map [ weight -> weight / total ] weights
  ]
  report utilities
end

to-report expected-weight [ x others my-part ]
  let supply water-for (others + x) random-float 1
  let mine supply * my-part
  report exp (lambda * utility (10 - x + mine) ((40 - others + supply - mine) / 4))
end

; @EMD @Factor @return-type=scores
to-report up
  report like-farmer-at (place - 1)
end

; @EMD @Factor @return-type=scores
to-report down
  report like-farmer-at (place + 1)
end

to-report like-farmer-at [ other-place ]
  if first-round? or other-place < 0 or other-place > 4 [ report indifference ]
  report near item other-place investments
end

; Hold back after earning less than the others, and give otherwise.
; @EMD @Factor @return-type=scores
to-report inc
  if first-round? [ report indifference ]
  report near ifelse-value income < (total-income - income) / 4 [ 0 ] [ 10 ]
end

to-report indifference
  report [ 0 0 0 0 0 0 0 0 0 0 0 ]
end

;;;
;;; Combining scores, and choosing by them
;;;

; @EMD @Operator @return-type=scores @parameter-type=scores @parameter-type=scores @symbol=+ @structure=+,+
to-report add [ as bs ]
  report (map [ [ a b ] -> a + b ] as bs)
end

; @EMD @Operator @return-type=scores @parameter-type=scores @parameter-type=scores @symbol=- @structure=+,-
to-report subtract [ as bs ]
  report (map [ [ a b ] -> a - b ] as bs)
end

; @EMD @Operator @return-type=scores @parameter-type=scores @parameter-type=scores @symbol=* @interaction
to-report multiply [ as bs ]
  report (map [ [ a b ] -> a * b ] as bs)
end

; @EMD @Operator @return-type=scores @parameter-type=scores @parameter-type=scores @symbol=/ @interaction
to-report divide [ as bs ]
  report (map [ [ a b ] -> a / (b + 1e-10) ] as bs)
end

; Ties go to the lowest investment.
; @EMD @Operator @return-type=investment @parameter-type=scores @structure=+
to-report argmax [ scores ]
  report position (max scores) scores
end

; @EMD @Operator @return-type=investment @parameter-type=scores @structure=-
to-report argmin [ scores ]
  report position (min scores) scores
end

; Draws an investment in proportion to its score. SAMPLE UTIL is the model of Baggio and Janssen (2013).
; @EMD @Operator @return-type=investment @parameter-type=scores @structure=+
to-report sample [ scores ]
  let remaining random-float sum scores
  let x 0
  while [ x < 10 and remaining >= item x scores ] [
    set remaining remaining - item x scores
    set x x + 1
  ]
  report x
end

;;;
;;; Extraction
;;;

; Draws an amount with a chance in proportion to exp (lambda * its utility), by proposing amounts until
; one is accepted. Utility bends only at the fair amount, so it peaks there or at an end.
; @EMD @Factor @return-type=extraction
to-report usual  ; farmer reporter
  if water-reaching = 0 [ report 0 ]
  let peak greater (utility-of-taking 0) (utility-of-taking water-reaching)
  if fair > 0 and fair < water-reaching [ set peak greater peak utility-of-taking fair ]
  loop [
    let amount random (water-reaching + 1)
    if random-float 1 < exp (lambda * (utility-of-taking amount - peak)) [ report amount ]
  ]
end

to-report utility-of-taking [ amount ]  ; farmer reporter
  report utility (10 - investment + amount) ((40 - total-investment + investment + water - amount) / 4)
end

; @EMD @Operator @return-type=extraction @parameter-type=number @structure=+
to-report take [ amount ]  ; farmer reporter
  report whole-up-to water-reaching amount
end

; @EMD @Factor @return-type=extraction @parameter-type=number @structure=+
to-report usual-plus [ amount ]  ; farmer reporter
  report take (usual + amount)
end

;;;
;;; Beyond the paper: numbers that a farmer knows. Each is the latest that the farmer has seen, so last
;;; round's when investing (0 in the first round) and this round's when extracting.
;;;

; @EMD @Factor @return-type=number @symbol=position
to-report my-place
  report place
end

; @EMD @Factor @return-type=number @symbol=round
to-report round-number
  report rounds-played + 1
end

; @EMD @Factor @return-type=number @symbol=water
to-report water-supplied
  report water
end

; @EMD @Factor @return-type=number
to-report reached
  report water-reaching
end

; @EMD @Factor @return-type=number
to-report invested
  report investment
end

; Last round's in both decisions.
; @EMD @Factor @return-type=number
to-report taken
  report extraction
end

; The others' mean investment.
; @EMD @Factor @return-type=number
to-report peers
  report (total-investment - investment) / 4
end

; The extraction that gives this farmer the mean income, if all the water is used.
; @EMD @Factor @return-type=number
to-report fair
  report investment + (water - total-investment) / 5
end

; A rota that moves on by one farm each round: the five farmers always hold -2, -1, 0, 1 and 2.
; @EMD @Factor @return-type=number
to-report turn
  report (place + rounds-played) mod 5 - 2
end

; A farmer's own leaning, from -1 to 1, which lasts for a game.
; @EMD @Factor @return-type=number
to-report temper
  report 2 * disposition - 1
end

; @EMD @Factor @return-type=number
to-report whim
  report random-normal 0 1
end

; @EMD @Operator @return-type=number @parameter-type=number @parameter-type=number @symbol=min @structure=+,+
to-report lesser [ a b ]
  report ifelse-value a < b [ a ] [ b ]
end

; @EMD @Operator @return-type=number @parameter-type=number @parameter-type=number @symbol=max @structure=+,+
to-report greater [ a b ]
  report ifelse-value a > b [ a ] [ b ]
end

; Scores that fall away on both sides of an amount.
; @EMD @Operator @return-type=scores @parameter-type=number @structure=+
to-report near [ amount ]
  report n-values 11 [ x -> 1 - abs (amount - x) / omega ]
end

; @EMD @Operator @return-type=scores @parameter-type=number @parameter-type=scores @interaction
to-report scale [ weight scores ]
  report map [ score -> weight * score ] scores
end

; @EMD @Operator @return-type=investment @parameter-type=number @structure=+
to-report give [ amount ]
  report whole-up-to 10 amount
end

;;;
;;; Measures: means over the rounds of the batch that have been played
;;;

to record-round
  set round-totals replace-item rounds-played round-totals (item rounds-played round-totals + total-investment)
  if total-investment > 0 [ set investment-gini-total investment-gini-total + gini investments ]
  let extractions map [ member -> [ extraction ] of member ] canal
  if sum extractions > 0 [
    set extraction-gini-total extraction-gini-total + gini extractions
    set rounds-with-extraction rounds-with-extraction + 1
  ]
end

; Of five amounts. Once they are sorted, the sum of all their differences is a weighted sum.
to-report gini [ amounts ]
  report sum (map [ [ weight amount ] -> weight * amount ] [ -4 -2 0 2 4 ] sort amounts) / (5 * sum amounts)
end

to-report investment-by-round
  report n-values 15 [ i -> average (item i round-totals) (ceiling ((batch-rounds - i) / 15)) ]
end

to-report investment-by-position
  report map [ member -> average [ total-invested ] of member batch-rounds ] canal
end

to-report extraction-by-position
  report map [ member -> average [ total-extracted ] of member batch-rounds ] canal
end

to-report gini-investment
  report average investment-gini-total batch-rounds
end

to-report gini-extraction
  report average extraction-gini-total rounds-with-extraction
end

to-report batch-rounds
  report games-played * 15 + rounds-played mod 15
end

to-report average [ total number ]
  report ifelse-value number > 0 [ total / number ] [ 0 ]
end

;;;
;;; What people did: group means from Anderies, Janssen, Lee and Wasserman (2013)
;;;

to-report observed-investment-by-round
  report for-treatment [
    [ 34.33 35.50 34.33 33.33 34.33 35.50 36.17 32.50 33.50 32.00 36.17 33.67 33.83 30.83 32.50 ]
    [ 26.20 26.00 24.80 27.20 26.60 31.20 28.60 24.20 26.60 24.60 23.80 29.40 29.20 25.80 22.80 ]
    [ 33.40 32.40 32.40 29.00 29.00 27.80 27.40 24.00 26.20 24.00 25.40 27.00 24.20 21.60 18.80 ]
  ]
end

to-report observed-investment-by-position
  report for-treatment [
    [ 7.50 7.71 7.21 5.47 6.01 ]
    [ 5.97 6.81 4.59 6.35 2.75 ]
    [ 7.77 5.95 6.55 3.20 3.37 ]
  ]
end

to-report observed-extraction-by-position
  report for-treatment [
    [ 13.67 19.68 13.86 13.22 10.56 ]
    [ 16.84  8.21 11.68  7.25  3.19 ]
    [ 21.87 12.15 16.00  3.71  3.28 ]
  ]
end

to-report observed-gini-investment
  report for-treatment [ 0.27 0.32 0.32 ]
end

to-report observed-gini-extraction
  report for-treatment [ 0.33 0.39 0.43 ]
end

to-report for-treatment [ rows ]
  report item (position treatment [ "nlh" "nhl" "lhn" ]) rows
end

;;;
;;; The view. The canal runs along the top, and each farm is a strip 12 patches wide below it.
;;;

to draw-landscape
  set-default-shape crops "crop"
  set-default-shape tokens "token"
  ask patches [
    set pcolor green + 3.4 + random-float 0.2
    set plabel-color black
  ]
  ask farmers [
    setxy (left-edge + 0.5) 14
    set shape "farmer"
    set size 5
    set color orange - 1
    ask field [ set pcolor brown + 1.5 + 0.4 * (pycor mod 2) ]
  ]
  draw-round
end

to draw-round
  ask crops [ die ]
  ask tokens [ die ]
  ask patches with [ pycor >= 18 and pycor <= 26 ] [ draw-canal ]
  ask farmers [ draw-farm ]
end

; The stream is as wide as the water left in it, which drops at each farm's ditch.
to draw-canal  ; patch procedure
  let flow water - sum [ extraction ] of farmers with [ ditch-x < [ pxcor ] of myself ]
  set pcolor (ifelse-value
    pycor = 18 or pycor = 26 [ gray + 1 ]
    pycor - 19 < flow / 15   [ sky + 0.5 ]
                             [ brown + 3 ])
end

; A crop grows for each unit of water taken, and a token turns gold for each one invested.
to draw-farm  ; farmer procedure
  let ditch-color ifelse-value extraction > 0 [ sky + 0.5 ] [ brown + 3 ]
  ask patches with [ pxcor = [ ditch-x ] of myself and pycor >= 11 and pycor <= 18 ] [ set pcolor ditch-color ]
  foreach sublist (sort field) 0 (lesser extraction count field) [ bed ->
    ask bed [ sprout-crops 1 [ set color green - 2 set size 1.3 ] ]
  ]
  foreach range 10 [ i ->
    let token-color ifelse-value i < investment [ yellow - 0.5 ] [ white ]
    ask patch (left-edge + 3 + i mod 5) (15 - floor (i / 5)) [ sprout-tokens 1 [ set color token-color ] ]
  ]
  ask patch (left-edge + 7) 3 [ set plabel word "invests " [ investment ] of myself ]
  ask patch (left-edge + 7) 1 [ set plabel word "takes " [ extraction ] of myself ]
end

to-report left-edge  ; farmer reporter
  report 1 + 12 * place
end

to-report ditch-x  ; farmer reporter
  report left-edge + 9
end

to-report field  ; farmer reporter
  let edge left-edge
  report patches with [ pxcor >= edge and pxcor < edge + 10 and pycor >= 5 and pycor <= 10 ]
end

to-report weather-name
  if first-round? [ report "" ]
  report (ifelse-value weather < dry-chance [ "dry" ] weather >= 1 - wet-chance [ "wet" ] [ "normal" ])
end

to plot-series [ first-x values ]
  plot-pen-reset
  (foreach (range length values) values [ [ i value ] -> plotxy (first-x + i) value ])
end
@#$#@#$#@
GRAPHICS-WINDOW
345
60
953
349
-1
-1
10.0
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
59
0
27
1
1
1
ticks
5.0

BUTTON
10
10
110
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
120
10
220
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
230
10
330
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

CHOOSER
10
55
165
100
treatment
treatment
"nlh" "nhl" "lhn"
0

SWITCH
175
61
330
94
as-published?
as-published?
1
1
-1000

TEXTBOX
10
112
330
130
Utility (extraction, and the util factor)
12
0.0
1

SLIDER
10
132
165
165
alpha
alpha
0
1
0.96
0.01
1
NIL
HORIZONTAL

SLIDER
175
132
330
165
beta
beta
0
1
0.57
0.01
1
NIL
HORIZONTAL

SLIDER
10
170
165
203
lambda
lambda
0
2
0.61
0.01
1
NIL
HORIZONTAL

TEXTBOX
10
217
330
235
Expectations (util)
12
0.0
1

SLIDER
10
237
165
270
tau-1
tau-1
0
1
0.9
0.01
1
NIL
HORIZONTAL

SLIDER
175
237
330
270
tau-2
tau-2
0
1
0.26
0.01
1
NIL
HORIZONTAL

SLIDER
10
275
165
308
eta
eta
0
1
0.41
0.01
1
NIL
HORIZONTAL

TEXTBOX
10
322
330
340
Reciprocity (heur)
12
0.0
1

SLIDER
10
342
165
375
trust
trust
0
1
0.63
0.01
1
NIL
HORIZONTAL

SLIDER
175
342
330
375
impact
impact
0.5
2
1.3
0.01
1
NIL
HORIZONTAL

SLIDER
10
380
165
413
p-selfish
p-selfish
0
1
0.4
0.01
1
NIL
HORIZONTAL

TEXTBOX
10
427
330
445
Trembling hand (pseu)
12
0.0
1

SLIDER
10
447
165
480
base
base
0
10
0.0
0.1
1
NIL
HORIZONTAL

SLIDER
175
447
330
480
noise
noise
0.01
5
0.49
0.01
1
NIL
HORIZONTAL

TEXTBOX
10
494
330
512
Width of a preference (the other factors)
12
0.0
1

SLIDER
10
514
165
547
omega
omega
1
10
5.0
0.5
1
NIL
HORIZONTAL

TEXTBOX
177
515
337
549
The rule is in the Code tab, in investment-rule.
11
0.0
1

MONITOR
345
10
461
55
game
(word ceiling (batch-rounds / 15) \" of \" groups)
0
1
11

MONITOR
468
10
584
55
round
rounds-played
0
1
11

MONITOR
591
10
707
55
tokens invested
total-investment
0
1
11

MONITOR
714
10
830
55
weather
weather-name
0
1
11

MONITOR
837
10
953
55
water
water
0
1
11

PLOT
345
357
953
547
Total investment by round
round
tokens
1.0
15.0
0.0
50.0
true
true
"" ""
PENS
"people" 1.0 0 -16777216 true "plot-series 1 observed-investment-by-round" ""
"model" 1.0 0 -955883 true "" "plot-series 1 sublist investment-by-round 0 (lesser 15 batch-rounds)"

PLOT
963
10
1243
220
Investment by position
position (0 is upstream)
tokens
0.0
4.0
0.0
10.0
true
true
"" ""
PENS
"people" 1.0 0 -16777216 true "plot-series 0 observed-investment-by-position" ""
"model" 1.0 0 -955883 true "" "plot-series 0 investment-by-position"

PLOT
963
228
1243
438
Extraction by position
position (0 is upstream)
water
0.0
4.0
0.0
30.0
true
true
"" ""
PENS
"people" 1.0 0 -16777216 true "plot-series 0 observed-extraction-by-position" ""
"model" 1.0 0 -955883 true "" "plot-series 0 extraction-by-position"

MONITOR
963
449
1133
494
Gini of investment
gini-investment
2
1
11

MONITOR
1140
449
1243
494
people
observed-gini-investment
2
1
11

MONITOR
963
502
1133
547
Gini of extraction
gini-extraction
2
1
11

MONITOR
1140
502
1243
547
people
observed-gini-extraction
2
1
11

@#$#@#$#@
## WHAT IS IT?

Five farmers share a canal. All of them must pay to keep it in repair, but those upstream reach the water first. Why should the farmer at the tail keep paying?

People played this game in a laboratory (Anderies et al. 2013). Here, simulated farmers play it by a rule that you can change, and the plots set what they do beside what the people did. The factors from which rules are built are those of Miranda, Garibay and Baggio (2023).

## HOW IT WORKS

A game has 15 rounds, and a tick is one round.

1. Each farmer gets 10 tokens and invests some of them in the canal. All decide at once.
2. The total buys water: none for under 10 tokens, and 100 units for 45 or more. A dry round gives 40% of the normal amount and a wet round 160%.
3. From upstream down, each farmer takes some of the water that is left. A farmer's income is the tokens kept plus the water taken.

The weather's variability is none (always normal), low (17% dry, 17% wet) or high (33% dry, 34% wet). A treatment names the variability of each third of the game, so "nlh" is none, then low, then high. A run is one batch: a game for each of the five or six groups that played the treatment in the laboratory.

**Investing.** A factor gives a score to each possible investment, from 0 to 10. The rule combines factors, and invests the amount with the highest (`argmax`) or lowest (`argmin`) score.

* `selfish` favors investing nothing, and `alt` everything.
* `rand` gives random scores.
* `pseu` favors BASE, with a spread of NOISE.
* `heur` favors investing more, the better the last investment paid.
* `util` favors a high expected utility.
* `up` and `down` favor what that neighbor last invested.
* `inc` favors nothing after earning less than the others, and everything otherwise.

**Extracting.** Farmers value their own income, but compare it with the others' mean. They draw the amount to take, and amounts of higher utility are likelier.

## HOW TO USE IT

Choose a TREATMENT, press SETUP, then GO. GO ONCE plays one round. In the view, gold tokens are those invested, each crop is a unit of water taken (a field shows up to 60), and the stream narrows as it is used.

The farmers' rule is the last line of `investment-rule` in the Code tab. The sliders of a factor matter only if the rule uses it.

* ALPHA is the dislike of earning more than the others, and BETA the pleasure in their earning more.
* LAMBDA is how sharply farmers prefer higher utility. At 0 they choose blindly.
* ETA is the cooperation that farmers expect at first.
* TAU-1 and TAU-2 are how slowly they revise the cooperation and the share of water that they expect.
* P-SELFISH is the chance that `heur` opens with 5 tokens or fewer. After that it aims at 10 times TRUST, multiplied by IMPACT for each unit of last round's profit.
* BASE and NOISE shape `pseu`.
* OMEGA is how far from a favored amount its score falls to zero.
* AS-PUBLISHED? makes a wet round under high variability yield only the normal amount, as it does in the 2023 paper's model. Turn it on to compare with that paper's numbers.

The plots and the Gini monitors show means over the batch so far. A Gini coefficient is 0 when all five amounts are equal, and 0.8 when one farmer has everything.

## THINGS TO NOTICE

People upstream invested more than people downstream, and took more water. Which of these two patterns do the simulated farmers show?

People invested much more under "nlh" than under the other treatments, from the first round on. A rule that does not know the treatment cannot fit all three.

## THINGS TO TRY

Lower ALPHA below 0.8, and watch what reaches the last farm.

In the Code tab, change the line in `investment-rule`. Try `sample util` (the model of Baggio and Janssen 2013), `argmax heur`, or `give (8 - my-place + 2 * whim)`. In `extraction-rule`, try `take fair`. With pybridge, `pybridge gui irrigation --rule "argmax(heur + up)"` opens this model with a rule in it, and `pybridge gui RUN` with the best rule of a search.

The BehaviorSpace experiment "inequity aversion" varies ALPHA under each treatment.

## EXTENDING THE MODEL

Write a factor of your own: a farmer reporter that gives a list of 11 scores. With an annotation like those of the others, a search for rules can use it.

Let the canal decay slowly, so that one round's investment still helps in the next.

## NETLOGO FEATURES

The comments that start with `@EMD` mark the lines that a search may rewrite and the reporters that it may use. NetLogo ignores them, and the model needs neither Python nor an extension.

`setup-batch` and `play-batch` play the same games as SETUP and GO without drawing. The view is drawn inside `with-local-randomness`, so a seed gives the same results either way.

A program that decides for the farmers sets their `instruction` and then runs `play-round start-game-if-due`.

## RELATED MODELS

Cooperation and Prisoner's Dilemma N-Person Iterated, in the Social Science section of the Models Library.

## CREDITS AND REFERENCES

The observations are group means from the experiments of Anderies et al. (2013), as tabulated in the model of Baggio and Janssen (2013).

* Anderies, J. M., Janssen, M. A., Lee, A. and Wasserman, H. (2013). Environmental variability and collective action: Experimental insights from an irrigation game. _Ecological Economics_ 93, 166-176.
* Baggio, J. A. and Janssen, M. A. (2013). Comparing agent-based models on experimental data of irrigation games. _2013 Winter Simulation Conference_.
* Miranda, L., Garibay, O. O. and Baggio, J. A. (2023). Evolutionary model discovery of human behavioral factors driving decision-making in irrigation experiments. _Journal of Artificial Societies and Social Simulation_ 26(2) 11.

This model is part of pybridge, under the MIT licence.
@#$#@#$#@
default
true
0
Polygon -7500403 true true 150 15 45 270 255 270

crop
false
0
Rectangle -7500403 true true 138 120 162 285
Polygon -7500403 true true 150 225 60 195 15 105 105 135
Polygon -7500403 true true 150 225 240 195 285 105 195 135
Polygon -7500403 true true 150 165 105 90 150 0 195 90

farmer
false
0
Rectangle -13345367 true false 112 180 145 295
Rectangle -13345367 true false 155 180 188 295
Polygon -7500403 true true 110 100 190 100 228 180 205 192 188 155 188 190 112 190 112 155 95 192 72 180
Rectangle -13345367 true false 125 130 175 195
Circle -6459832 true false 118 38 64
Polygon -1184463 true false 80 58 120 40 130 10 170 10 180 40 220 58

token
false
0
Circle -7500403 true true 15 15 270
Circle -16777216 false false 15 15 270
@#$#@#$#@
NetLogo 6.4.0
@#$#@#$#@
setup repeat 20 [ go ]
@#$#@#$#@
@#$#@#$#@
<experiments>
  <experiment name="inequity aversion" repetitions="10" runMetricsEveryStep="false">
    <setup>setup-batch</setup>
    <go>play-batch</go>
    <exitCondition>batch-over?</exitCondition>
    <metric>mean investment-by-round</metric>
    <metric>last extraction-by-position</metric>
    <metric>gini-investment</metric>
    <metric>gini-extraction</metric>
    <enumeratedValueSet variable="treatment">
      <value value="&quot;nlh&quot;"/>
      <value value="&quot;nhl&quot;"/>
      <value value="&quot;lhn&quot;"/>
    </enumeratedValueSet>
    <steppedValueSet variable="alpha" first="0.5" step="0.1" last="1"/>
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
