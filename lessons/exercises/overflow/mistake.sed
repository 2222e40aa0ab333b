# Widens to unsigned, which wraps around later and stays in bounds.
# starter: in_count = 96000:.*overflow.cu:[0-9]+: error: integer overflow.*Widen one operand
# mistake: in_count = 96000:.* out\[44740\] is
s/(size_t)i/(unsigned)i/
