# Hands the kernel the host's pointer.
# starter: out\[0\] is nan, .* Was it ever written
# mistake: round_trip.cu:[0-9]+: error: host pointer used in a kernel
s/>>>(x,/>>>(out,/
