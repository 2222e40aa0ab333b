# A square grid, for the longer side.
s/dim3 grid(.*/unsigned side = (max(rows, columns) + TILE - 1) \/ TILE;\n    dim3 grid(side, side);/
