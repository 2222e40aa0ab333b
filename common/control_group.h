// The memory that Linux lets this job have. The CPU back end, which is C, uses this too.
#pragma once
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// The first number in a file that follows the key (or opens a line, if the key is ""); infinity if there is none.
static inline double number_in_file(const char *path, const char *key) {
    double number = INFINITY;
    char line[256];
    FILE *file = fopen(path, "r");
    if (!file) return number;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0 && sscanf(line + strlen(key), "%lf", &number) == 1) break;
    }
    fclose(file);
    return number;
}

// Slurm and containers cap a job's memory with a control group, and kill the job that goes past the cap.
static inline double control_group_limit(void) {
    double limit = INFINITY;
    char line[PATH_MAX], path[2 * PATH_MAX];
    FILE *groups = fopen("/proc/self/cgroup", "r");
    if (!groups) return limit;
    while (fgets(line, sizeof line, groups)) {
        bool version_1 = strstr(line, ":memory:") != NULL;
        char *group = strchr(line, '/');
        if (!group || !(version_1 || strncmp(line, "0::", 3) == 0)) continue;
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {  // the group, then each parent
            *end = '\0';
            snprintf(path, sizeof path,
                     version_1 ? "/sys/fs/cgroup/memory%s/memory.limit_in_bytes" : "/sys/fs/cgroup%s/memory.max",
                     group);
            limit = fmin(limit, number_in_file(path, ""));
        }
    }
    fclose(groups);
    return limit;
}
