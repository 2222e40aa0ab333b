# One bar for each race. speedup.awk sets the variables.
eval open(134 + 17 * lines, 200)

edge = longest * 1.06
set xrange [0 : longest * 1.2]
set yrange [lines + 0.8 : 0.8]
set format x '%g×'
set xtics 1
set xlabel 'speed-up: past the line at 1×, the lesson is the faster' textcolor rgb faint
set ytics textcolor rgb ink font ',12'
unset grid

# A bar that runs off the scale has a gap cut into it. No label sits on the line at 1.
tip(speedup) = speedup < edge ? speedup : edge
past(speedup) = speedup < 1 ? 1 : tip(speedup)
kind(speedup) = speedup < 1 ? 'slower' : 'gpu'
plot $races using (0):1:(0):(tip($2)):($1 - 0.37):($1 + 0.37):(colour(kind($2))):ytic(3) \
         with boxxyerror linecolor rgb variable, \
     $races using ($2 > edge ? edge * 0.94 : 0):($1 + 0.5):($2 > edge ? edge * 0.02 : 0):($2 > edge ? -1 : 0) \
         with vectors nohead linewidth 5 linecolor rgb 'white', \
     $races using (past($2)):1:4 with labels left offset 0.4, 0.05 textcolor rgb ink, \
     $races using (1):($1 - 0.5):(0):(1) with vectors nohead linewidth 1.5 linecolor rgb ink, \
     $groups using (0):1:2 with labels left offset screen -177 / 760.0, 0 font 'Arial Bold,13' textcolor rgb ink
