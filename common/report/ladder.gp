# One bar for each rung. ladder.awk sets the variables.
eval open(134 + 26 * rows, margin)

start = logarithmic ? 10.0 ** floor(log10(lowest / 1.5)) : 0
if (logarithmic) { set logscale x }
set xrange [start : logarithmic ? start * (highest / start) ** 1.06 : highest * 1.06]
set yrange [rows + 0.6 : 0.4]
set format x '%.10g'
set xlabel axis textcolor rgb faint
set ytics textcolor rgb ink

if (limit > 0) {
    set arrow from limit, graph 0 to limit, graph 1 nohead dashtype 2 linewidth 1.5 linecolor rgb ink back
    set label limit_text at limit, graph 1 right offset 2, 0.6 textcolor rgb ink
}

tip(rate) = rate > 0 ? rate : start
# A long bar holds its own label, clear of the limit's line.
is_long(rate) = rate > (logarithmic ? start * (highest / start) ** 0.55 : highest * 0.55)
plot $rungs using (start):1:(start):(tip($2)):($1 - 0.34):($1 + 0.34):(colour(strcol(3))):ytic(4) \
         with boxxyerror linecolor rgb variable, \
     $rungs using (tip($2)):1:(is_long($2) ? '' : strcol(5)):(strcol(3) eq 'bad' ? colour('bad') : ink) \
         with labels left offset 0.4, 0.05 textcolor rgb variable, \
     $rungs using (tip($2)):1:(is_long($2) ? strcol(5) : '') with labels right offset -0.6, 0.05 textcolor rgb 'white'
