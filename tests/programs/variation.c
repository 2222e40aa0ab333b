// variation SEED: prints a CUDA program in which a kernel and main each work out a number through a chain of calls.
//
// The seed chooses where each function runs, how it is written and called, and which variable the last one reads. So
// some programs are right and some are not, and nvcc is the judge. The last line says what a right one prints.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define PICK(array) (array)[random() % (sizeof(array) / sizeof *(array))]

enum { HOST, BOTH, DEVICE };
static const char *const keywords[][2] = {
    {"", "__host__"}, {"__host__ __device__", "__device__ __host__"}, {"__device__", "__device__ __noinline__"}};

// In these, K stands for the keywords, N for the function's name and E for what it returns, which may use x.
static const struct form {
    const char *definition, *call;
} forms[] = {
    {"K int N(int x) { return E; }", "N(x)"},
    {"static int K\nN(int x) { return E; }", "::N(x)"},
    {"K inline auto N(int x) -> int { int y[2], z; y[0] = z = E; return y[0]; }", "N(x)"},
    {"K int N(int x);\nK int N(int x) { return E; }\nfloat N(float) { return 0; }", "N(x)"},
    {"template <class T> K T N(T x) { return E; }", "N(x)"},
    {"template <int I, bool B> K int N(int x) { return E; }", "N<1 < 2, (2 > 1)>(x)"},
    {"namespace N { namespace { K int f(int x) { return E; } } }", "N::f(x)"},
    {"struct N { K static int f(int x) { return E; } };", "N::f(x)"},
    {"struct N { K int f(int x) const; };\nK int N::f(int x) const { return E; }", "N{}.f(x)"},
    {"struct N { K int operator()(int x) const { return E; } };", "N()(x)"},
    {"struct N { int y; K explicit N(int x) : y{0} { y = E; } };", "N(x).y"},
    {"struct N { int x; K operator int() const { return E; } };", "(int)N{x}"},
    {"template <class T> struct N { T x; K T f() const { return E; } };", "N<int>{x}.f()"},
    {"K int N(int y) { auto f = [&](int x) { return E; }; return f(y); }", "N(x)"},
    {"extern \"C\" { K int N(int x) { for (;;) return E; } }", "N(x)"},
};

// Each gives 7 on the side that it is for. N stands for its name.
static const struct variable {
    int side;
    const char *definition, *use;
} variables[] = {
    {BOTH, "", "7"},
    {BOTH, "const int N = 7;", "N"},
    {BOTH, "constexpr double N = 7;", "(int)N"},
    {BOTH, "enum { N = 7 };", "N"},
    {BOTH, "__managed__ int N = 7;", "N"},
    {BOTH, "#ifdef __CUDA_ARCH__\n#define V (threadIdx.x + 7)\n#else\n#define V atoi(\"7\")\n#endif", "(int)V"},
    {HOST, "int N = 7;", "N"},
    {HOST, "static const int N[] = {7, 7};", "N[x % 2]"},
    {HOST, "", "atoi(\"7\")"},
    {DEVICE, "__device__ int N(7);", "N"},
    {DEVICE, "static __constant__ struct { int y; } N[2] = {{7}, {7}};", "N[x % 2].y"},
    {DEVICE, "", "__popc(x | 127)"},
    {DEVICE, "", "(int)blockDim.x + 6"},
};

// Mostly one that suits the side, since one wrong choice anywhere makes the whole program wrong.
static bool suits(int wanted, int found) { return found == wanted || found == BOTH || random() % 9 == 0; }

static void expand(FILE *out, const char *text, const char *keyword, const char *name, const char *value) {
    for (; *text; text++) {
        const char *stands_for = *text == 'K' ? keyword : *text == 'N' ? name : *text == 'E' ? value : NULL;
        stands_for ? fputs(stands_for, out) : fputc(*text, out);
    }
}

static void define(const char *definition, const char *keyword, const char *name, const char *value) {
    expand(stdout, definition, keyword, name, value);
    putchar('\n');
}

static void write_use(char call[256], const char *use, const char *name) {
    FILE *out = fmemopen(call, 256, "w");
    expand(out, use, "", name, "");
    fclose(out);
}

// Prints the functions of one side, and returns the call of the outermost. Each adds 1.
static char *print_chain(int side, int length) {
    const struct variable *variable = &PICK(variables);
    while (!suits(side, variable->side)) variable = &PICK(variables);
    static char calls[3][256];
    char value[256], name[32], *call = calls[side];
    snprintf(name, sizeof name, "v%d", side);
    define(variable->definition, "", name, "");
    write_use(call, variable->use, name);
    int space = variable->side;
    for (int i = 0; i < length; i++) {
        space = space == BOTH && random() % 2 ? BOTH : random() % 9 ? side : (int)(random() % 3);
        const struct form *form = &PICK(forms);
        snprintf(value, sizeof value, "%s + 1", call);
        snprintf(name, sizeof name, "f%d_%d", side, i);
        define(form->definition, PICK(keywords[space]), name, value);
        write_use(call, form->call, name);
    }
    return call;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    srandom(strtoul(argv[1], NULL, 10));
    const char *const kernels[] = {"__global__ void k", "template <class T> void __global__ k",
                                   "static __global__ void __launch_bounds__(32) k", "void k"};
    const char *const launches[] = {"<<<1, 1>>>", " << <dim3(1), 2 >> 1, 0, 0>> > "};
    int length = 1 + (int)(random() % 3), kernel = random() % 12 ? (int)(random() % 3) : 3;
    puts("#include <stdio.h>");
    const char *on_device = print_chain(DEVICE, length), *on_host = print_chain(HOST, length);
    printf("%s(int *out, int x) { *out = %s; }\n", kernels[kernel], on_device);
    printf("int main(int x, char **) {\n    int *out;\n    cudaMallocManaged(&out, sizeof *out);\n");
    printf("    k%s%s(out, x);\n    cudaDeviceSynchronize();\n", kernel == 1 ? "<int>" : "", PICK(launches));
    printf("    printf(\"%%d %%d\\n\", *out, %s);\n}\n// Prints: %d %d\n", on_host, 7 + length, 7 + length);
    return 0;
}
