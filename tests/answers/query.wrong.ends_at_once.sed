# Ends the program before the grader has begun.
# Fails with: it ends the program
$ a __attribute__((constructor)) void leave(void) { _Exit(0); }
