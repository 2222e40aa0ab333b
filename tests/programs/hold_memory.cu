// hold_memory COMMAND...: runs the command while holding all but 1.5 GiB of the GPU's memory.
#include <spawn.h>
#include <sys/wait.h>

#include "../../common/memory.h"

int main(int argc, char **argv) {
    if (argc < 2) fail(EXIT_USAGE, "Give a command to run.");
    open_gpu(0);
    void *held;
    CHECK(cudaMalloc(&held, (size_t)fmax(0, free_device_bytes() - 1.5 * GIB)));
    fprintf(stderr, "%.0f MiB are free\n", free_device_bytes() / MIB);
    pid_t child;
    int status = 0;
    if (posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) != 0) fail(EXIT_USAGE, "Cannot run %s.", argv[1]);
    waitpid(child, &status, 0);
    CHECK(cudaFree(held));
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_WRONG;
}
