# Swaps x and y in the kernel, but not in the grid.
# starter: coalesce.cu:[0-9]+: error: too many sectors read
# mistake: rows = 9, columns = 33:.* matrix\[32\] \(row 0, column 32\)
s/grid((columns + \(.*\)(rows + /grid((rows + \1(columns + /
