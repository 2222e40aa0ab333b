// Reading the learner's files. A bad file exits 2.
#pragma once
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "errors.h"

typedef struct {
    const char *path;  // "-" is stdin
    int descriptor;
    struct stat status;
    bool seekable;
    off_t offset;  // of the first byte that no reader has claimed
} Input;

__attribute__((noreturn)) static inline void fail_on_file(const char *verb, const char *path) {
    fail(EXIT_USAGE, "Cannot %s '%s': %s. Check the path and its permissions.", verb, path, strerror(errno));
}

static inline void open_input(Input *input) {
    input->descriptor = strcmp(input->path, "-") == 0 ? STDIN_FILENO : open(input->path, O_RDONLY);
    if (input->descriptor < 0 || fstat(input->descriptor, &input->status) != 0) fail_on_file("read", input->path);
    if (S_ISDIR(input->status.st_mode)) fail(EXIT_USAGE, "'%s' is a directory. Name a file.", input->path);
    input->seekable = S_ISREG(input->status.st_mode) && input->status.st_size > 0;  // files in /proc claim 0 bytes
    if (input->seekable) input->offset = lseek(input->descriptor, 0, SEEK_CUR);
}

// Fills the buffer with bytes that no other call gets, and returns how many: less than room only at the end.
// Threads may call this together, if the order of the bytes does not matter to them.
static inline size_t read_piece(Input *input, void *buffer, size_t room) {
    off_t start = __atomic_fetch_add(&input->offset, (off_t)room, __ATOMIC_RELAXED);
    size_t filled = 0;
    while (filled < room) {
        char *to = (char *)buffer + filled;
        ssize_t got = input->seekable ? pread(input->descriptor, to, room - filled, start + (off_t)filled)
                                      : read(input->descriptor, to, room - filled);
        if (got < 0) fail_on_file("read", input->path);
        if (got == 0) break;
        filled += got;
    }
    return filled;
}
