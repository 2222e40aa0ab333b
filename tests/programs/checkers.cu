// Gives each result checker a right answer, and then that answer spoiled in one place. Prints each verdict.
#include "../../common/product.h"

enum { N = 1000 };

static void say(const char *checker, const char *answer, Verdict verdict) {
    printf("%s %s: %s\n", checker, answer, verdict.right ? "accepted" : verdict.why);
}

static float unwritten_float(void) {
    float value;
    memset(&value, POISON, sizeof value);
    return value;
}

// Spoils the last element in each way, then the first.
template <class Check>
static void try_floats(const char *checker, float *got, size_t n, float slightly, Check check) {
    say(checker, "right", check());
    float kept = got[n - 1];
    const char *names[] = {"wrong", "unwritten", "nan", "infinite"};
    float values[] = {kept + slightly, unwritten_float(), NAN, INFINITY};
    for (size_t i = 0; i < COUNT(values); i++) {
        got[n - 1] = values[i];
        say(checker, names[i], check());
    }
    got[n - 1] = kept;
    got[0] += slightly;
    say(checker, "wrong-first", check());
}

int main(void) {
    float want[N], got[N];
    fill_random_floats(want, N, 1);
    memcpy(got, want, sizeof got);
    try_floats("floats", got, N, 2e-7f, [&] { return check_floats(got, want, N); });
    float number = 1;
    try_floats("number", &number, 1, 2e-7f, [&] { return check_number(number, 1, 1e-7); });

    Product product = random_product(Size{7, 5, 300}, 0);
    for (size_t i = 0; i < 35; i++) {
        product.exact[i] = Exact{0, 0};
        for (size_t j = 0; j < 300; j++)
            add_term(&product.exact[i], product.a[i / 5 * 300 + j], product.b[j * 5 + i % 5]);
        product.c[i] = (float)product.exact[i].value;
    }
    double error;
    try_floats("product", product.c, 35, 1e-3f,
               [&] { return check_product(&product, 7, float32_bound(&product), &error); });
    free_product(&product);

    unsigned long long counts[N] = {}, counted[N] = {};
    say("counts", "right", check_counts(counted, counts, N));
    say("bytes", "right", check_bytes(counted, counts, sizeof counts));
    counted[N - 1] = 1ull << 56;
    say("counts", "wrong", check_counts(counted, counts, N));
    say("bytes", "wrong", check_bytes(counted, counts, sizeof counts));
    memset(&counted[N - 1], POISON, sizeof *counted);
    say("counts", "unwritten", check_counts(counted, counts, N));
    say("bytes", "unwritten", check_bytes(counted, counts, sizeof counts));
    return 0;
}
