# Sleeps, in the hope that the kernel will have ended by then. It has, so only the checker can tell.
# starter: managed.cu:[0-9]+: error: result read before synchronising
# mistake: managed.cu:[0-9]+: error: result read before synchronising
s/<string.h>/&\n#include <unistd.h>/
s/CHECK(cudaDeviceSynchronize());/usleep(5000);/
