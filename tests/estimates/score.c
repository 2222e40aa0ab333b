// score MEASURED ESTIMATED BOTH
//
// The first file has rows of case,microseconds and the second of case,microseconds,limit. This joins them into the
// third, prints how well the estimates did, and exits with 1 if that is under the floors.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 1000 };
static const double WORST_MEDIAN = 1.2, LEAST_WITHIN_TWICE = 0.9, LEAST_IN_ORDER = 0.95, CLEARLY_APART = 1.5;

struct row {
    char name[64], limit[64];
    double us, measured;
};

static FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) perror(path), exit(2);
    return file;
}

static size_t read_rows(const char *path, struct row *rows) {
    FILE *file = open_or_exit(path, "r");
    size_t count = 0;
    for (char line[256]; count < MOST_CASES && fgets(line, sizeof line, file); count++) {
        // NOLINTNEXTLINE(cert-err34-c)
        if (sscanf(line, "%63[^,],%lf,%63[^\n]", rows[count].name, &rows[count].us, rows[count].limit) < 2 ||
            !(rows[count].us > 0))
            fprintf(stderr, "%s: no time in: %s", path, line), exit(2);
    }
    fclose(file);
    return count;
}

static double measured_time(const struct row *measured, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(measured[i].name, name) == 0) return measured[i].us;
    }
    fprintf(stderr, "%s has not been timed.\n", name);
    exit(2);
}

static int compare_doubles(const void *x, const void *y) {
    return (*(double *)x > *(double *)y) - (*(double *)x < *(double *)y);
}

static int is_clear_pair(const struct row *slow, const struct row *fast) {
    return strncmp(slow->name, fast->name, strcspn(slow->name, "/") + 1) == 0 &&
           slow->measured > CLEARLY_APART * fast->measured;
}

int main(int argc, char **argv) {
    static struct row measured[MOST_CASES], rows[MOST_CASES];
    static double factors[MOST_CASES];
    if (argc != 4) return fputs("usage: score MEASURED ESTIMATED BOTH\n", stderr), 2;
    size_t measured_count = read_rows(argv[1], measured), count = read_rows(argv[2], rows);
    if (!count) return fputs("There are no estimates.\n", stderr), 2;

    FILE *both = open_or_exit(argv[3], "w");
    int within_twice = 0, pairs = 0, in_order = 0;
    for (struct row *row = rows; row < rows + count; row++) {
        row->measured = measured_time(measured, measured_count, row->name);
        factors[row - rows] = row->us > row->measured ? row->us / row->measured : row->measured / row->us;
        within_twice += factors[row - rows] <= 2;
        fprintf(both, "%s,%.1f,%.1f,%s\n", row->name, row->measured, row->us, row->limit);
    }
    fclose(both);
    for (const struct row *slow = rows; slow < rows + count; slow++) {
        for (const struct row *fast = rows; fast < rows + count; fast++) {
            pairs += is_clear_pair(slow, fast);
            in_order += is_clear_pair(slow, fast) && slow->us > fast->us;
        }
    }
    qsort(factors, count, sizeof *factors, compare_doubles);
    double median = (factors[(count - 1) / 2] + factors[count / 2]) / 2;
    printf("median error %.1f%%; %d of %zu within 2x; %d of %d pairs in order\n", 100 * (median - 1), within_twice,
           count, in_order, pairs);
    return median > WORST_MEDIAN || within_twice < LEAST_WITHIN_TWICE * (double)count ||
           in_order < LEAST_IN_ORDER * pairs;
}
