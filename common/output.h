// Writing a result without risking the file that is there. The result goes into a draft beside that file, and takes
// its name only when all of it is on the disk.
//
//     plan_output(&output);                 before the work; a path that cannot be written exits 2
//     FILE *file = begin_output(&output);   after it
//     ... fwrite ...
//     finish_output(&output, file);
#pragma once
#include <limits.h>
#include <signal.h>

#include "files.h"
#include "ladder.h"

typedef struct {
    const char *path;       // "-" is stdout
    struct stat status;     // of what is there now; all 0 if nothing is
    char target[PATH_MAX];  // the file to replace; empty for a pipe or the like, which is simply written to
    bool is_stdout;
    int real_stdout;  // after reserve_stdout
} Output;

static inline bool is_same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static inline bool would_overwrite(const Output *output, const Input *input) {
    return input->path && is_same_file(&output->status, &input->status);
}

// Puts another name in place of a path's last part, or of all of it if the name starts at the root.
static inline bool rename_last_part(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    size_t kept = slash && *name != '/' ? slash + 1 - path : 0;
    errno = ENAMETOOLONG;
    return snprintf(path + kept, PATH_MAX - kept, "%s", name) < (int)(PATH_MAX - kept);
}

// Follows symbolic links, so that they stay links. realpath cannot, where the last one leads to a file yet to be made.
// The links in /proc, behind /dev/fd/3 and its like, stand for a file that the shell has opened: that has no target.
static inline void find_target(Output *output) {
    struct stat link, proc = {};
    stat("/proc/self", &proc);
    if (!rename_last_part(output->target, output->path)) fail_on_file("write", output->path);
    while (lstat(output->target, &link) == 0 && S_ISLNK(link.st_mode)) {
        char next[PATH_MAX] = "";
        if (link.st_dev == proc.st_dev) {
            *output->target = '\0';
        } else if (readlink(output->target, next, sizeof next - 1) < 0 || !rename_last_part(output->target, next)) {
            fail_on_file("write", output->path);
        }
    }
}

// The draft's path. It is static so that a signal's handler can find it.
static inline char *draft_path(void) {
    static char path[PATH_MAX];
    return path;
}

static inline void drop_draft(void) {
    int error = errno;
    unlink(draft_path());
    *draft_path() = '\0';
    errno = error;
}

static inline void drop_draft_and_die(int signal_number) {
    drop_draft();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static inline int create_draft(const Output *output) {
    strcpy(draft_path(), output->target);
    int draft = rename_last_part(draft_path(), ".draft-XXXXXX") ? mkstemp(draft_path()) : -1;
    if (draft < 0) {
        fail(EXIT_USAGE, "Cannot write '%s', which takes a new file in its folder: %s.", output->path, strerror(errno));
    }
    return draft;
}

static inline void plan_output(Output *output) {
    const char *path = output->path;
    struct stat *status = &output->status, standard = {};
    fstat(STDOUT_FILENO, &standard);
    if (strcmp(path, "-") == 0) {
        *status = standard;
        output->is_stdout = true;
        return;
    }
    bool exists = stat(path, status) == 0;
    if (!exists && (errno != ENOENT || !*path)) fail_on_file("write", path);
    if (S_ISDIR(status->st_mode)) fail(EXIT_USAGE, "'%s' is a directory. Name a file.", path);
    output->is_stdout = exists && is_same_file(status, &standard) && !S_ISCHR(status->st_mode);  // not /dev/null
    if (output->is_stdout) return;
    if (exists && access(path, W_OK) != 0) fail_on_file("write", path);
    if (!exists || S_ISREG(status->st_mode)) find_target(output);
    if (*output->target) {
        close(create_draft(output));
        drop_draft();
    }
}

// Keeps stdout for the result alone: whatever else is printed goes to stderr.
static inline void reserve_stdout(Output *output) {
    output->real_stdout = dup(STDOUT_FILENO);
    if (output->real_stdout < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail_on_file("write", output->path);
}

// The old file's owner and permissions, as far as we may give them, or those that a new file would get.
static inline void dress_draft(int draft, const struct stat *old) {
    mode_t mask = umask(0);
    umask(mask);
    mode_t mode = old->st_mode ? old->st_mode & 0777 : 0666 & ~mask;
    if (old->st_mode && fchown(draft, geteuid() == 0 ? old->st_uid : (uid_t)-1, old->st_gid) != 0) {
        mode &= ~(mask & S_IRWXG);  // our own group is not the one that those rights were meant for
    }
    fchmod(draft, mode);
}

static inline FILE *begin_output(const Output *output) {
    int descriptor;
    if (*output->target) {
        const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
        for (size_t i = 0; i < COUNT(endings); i++) {
            if (signal(endings[i], drop_draft_and_die) == SIG_IGN) signal(endings[i], SIG_IGN);  // as under nohup
        }
        signal(SIGXFSZ, SIG_IGN);  // a write past ulimit -f then fails as one to a full disk does
        descriptor = create_draft(output);
        dress_draft(descriptor, &output->status);
    } else {
        descriptor = output->is_stdout ? output->real_stdout : open(output->path, O_WRONLY | O_APPEND);
    }
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file) {
        drop_draft();
        fail_on_file("write", output->path);
    }
    return file;
}

static inline void finish_output(const Output *output, FILE *file) {
    bool replaces = *output->target;
    bool written = fflush(file) == 0 && !ferror(file) && (!replaces || fsync(fileno(file)) == 0) && fclose(file) == 0;
    if (written && (!replaces || rename(draft_path(), output->target) == 0)) return;
    drop_draft();
    fail(EXIT_USAGE, "Cannot write '%s': %s.%s", output->path, strerror(errno),
         replaces && output->status.st_mode ? " The file that was there is unchanged." : "");
}
