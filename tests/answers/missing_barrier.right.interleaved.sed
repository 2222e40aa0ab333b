# The textbook's first tree, in which neighbours pair up.
s/half = BLOCK \/ 2; half > 0; half \/= 2/half = 1; half < BLOCK; half *= 2/
s/threadIdx.x < half/threadIdx.x % (2 * half) == 0/
