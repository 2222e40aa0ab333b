# gnuplot -c chart.gp FOLDER: draws what score.sh has left there, estimated against measured, as SVG on stdout.
load 'common/report/style.gp'
heading = 'Estimated against measured'
subheading = 'one launch with a cold L2 on an NVIDIA H100 80GB HBM3; between the dashed lines is within a factor of 2'
eval open(620, 80)
set datafile separator ','
set logscale xy
set xrange [2:60000]
set yrange [2:60000]
set border 3
set grid xtics ytics
set xlabel 'measured, in µs' textcolor rgb faint
set ylabel 'estimated, in µs' textcolor rgb faint
set key top left Left reverse textcolor rgb ink
plot x notitle linecolor rgb faint, 2 * x notitle dashtype 2 linecolor rgb faint, x / 2 notitle dashtype 2 linecolor rgb faint, \
     ARG1 . '/textbook.csv' using 2:3 title 'textbook kernels' pointtype 7 pointsize 0.6 linecolor rgb colour('host'), \
     ARG1 . '/fields.csv' using 2:3 title 'from other fields' pointtype 7 pointsize 0.6 linecolor rgb colour('gpu'), \
     ARG1 . '/held_out.csv' using 2:3 title 'timed only after the model was fixed' pointtype 9 pointsize 0.8 linecolor rgb colour('slower')
