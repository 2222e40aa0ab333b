# Takes the limit of a block for that of an SM.
# starter: it returns 0, want 4608
# mistake: it returns 3072, want 4608
s/maxThreadsPerMultiProcessor/maxThreadsPerBlock/
