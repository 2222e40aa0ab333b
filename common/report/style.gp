# What the charts share. Each brings its own white background, so it reads the same on a light page and a dark one.
ink = 0x1f2328
faint = 0x59636e
rule = 0xd8dee4
colour(kind) = kind eq 'gpu' ? 0x0969da : kind eq 'tensor' ? 0x8250df : kind eq 'slower' ? 0xbc4c00 : \
               kind eq 'estimate' ? 0x1b7c83 : kind eq 'bad' ? 0xcf222e : 0x6e7781

# open(HEIGHT, LEFT) is a command for eval: a page 760 pixels wide, with a heading, and LEFT pixels for labels.
open(pixels, left) = sprintf("height = %f; left = %f; eval page", pixels, left)
page = "set terminal svg size 760, height font 'Arial,13' noenhanced background 'white' name 'chart';" . \
       "set lmargin at screen left / 760; set rmargin at screen 736 / 760.0;" . \
       "set tmargin at screen 1 - 78 / height; set bmargin at screen 56 / height;" . \
       "set label heading at screen 0.03, 1 - 24 / height font 'Arial Bold,17' textcolor rgb ink;" . \
       "set label subheading at screen 0.03, 1 - 46 / height textcolor rgb faint"

set encoding utf8
unset key
set border 1 linecolor rgb faint
set tics nomirror scale 0 textcolor rgb faint
set grid xtics linetype 1 linecolor rgb rule
set style fill solid noborder
set xtics offset 0, 0.3
set xlabel offset 0, 0.7
