# Each rung under the limits of memory and of arithmetic. roofline.awk sets the variables; an unknown limit is 0.
eval open(134 + 366 * slots / 22, 104)

set logscale xy
set xrange [0.03 : rightmost * 40]
set yrange [lowest : highest]
set format xy '%.10g'
set border 3 linecolor rgb faint
set grid xtics ytics linetype 1 linecolor rgb rule
set xlabel 'operations for each byte that the job must move (FLOP/byte)' textcolor rgb faint
set ylabel 'GFLOP/s' textcolor rgb faint

ridge = bandwidth * arithmetic > 0 ? arithmetic / bandwidth : 0
if (bandwidth > 0) {
    end = ridge > 0 ? ridge : highest / bandwidth
    set arrow from 0.03, 0.03 * bandwidth to end, end * bandwidth nohead linewidth 2 linecolor rgb ink
    set label sprintf('memory: %.0f GB/s', bandwidth) at end / 6, end / 6 * bandwidth right offset -1, 0.4 textcolor rgb ink
}
if (arithmetic > 0) {
    begin = ridge > 0 ? ridge : 0.03
    set arrow from begin, arithmetic to rightmost * 1.2, arithmetic nohead linewidth 2 linecolor rgb ink
    set label sprintf('float32 cores: %.0f GFLOP/s', arithmetic) at rightmost, arithmetic right offset -1.5, 0.7 textcolor rgb ink
}

plot $points using 1:2:($1 * 0.5):($3 - $2) with vectors nohead linecolor rgb faint, \
     $points using 1:2:(colour(strcol(4))) with points pointtype 7 pointsize 0.9 linecolor rgb variable, \
     $points using ($1 * 1.55):3:5:(colour(strcol(4))) with labels left textcolor rgb variable
