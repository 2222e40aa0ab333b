# Multiplies first, in doubles, which hold these products exactly.
s/(size_t)i/(double)i/
