// A matrix product of the learner's own: A and B come from files, and C goes to one.
#pragma once
#include "matrix_file.h"
#include "product.h"

// The lesson's options set the three paths. Those that are not given stay NULL.
typedef struct {
    MatrixFile a, b;
    Output c;
} ProductFiles;

// Reads A and B, which settles the size if they hold their shapes.
static inline void read_operands(ProductFiles *files, Run *run) {
    MatrixFile *a = &files->a, *b = &files->b;
    Size *size = &run->options.size;
    read_matrix(a, size->m, size->k);
    read_matrix(b, size->k, size->n);
    if (a->columns != b->rows) {
        fail(EXIT_USAGE, "'%s' is %zu x %zu and '%s' is %zu x %zu, but A needs as many columns as B has rows.",
             a->input.path, a->rows, a->columns, b->input.path, b->rows, b->columns);
    }
    *size = Size{a->rows, b->columns, a->columns};
    run->own_input = "your own data";
}

// Finds out now, and not after a long run, whether C can be written.
static inline void plan_answer(ProductFiles *files, const Run *run) {
    Output *c = &files->c;
    refuse_text_name(c->path);
    plan_output(c);
    if (would_overwrite(c, &files->a.input) || would_overwrite(c, &files->b.input)) {
        fail(EXIT_USAGE, "'%s' would overwrite an input. Choose another name.", c->path);
    }
    refuse_together(run->options.csv && c->is_stdout, "--csv", "an answer on stdout");
    if (c->is_stdout) reserve_stdout(c);
}

// Call this before start_lesson.
static inline void open_product_files(ProductFiles *files, Run *run) {
    if (files->a.input.path) read_operands(files, run);
    if (files->c.path) plan_answer(files, run);
}

// Writes C, if it has a path, but only if the whole run has gone right.
static inline void save_answer(const ProductFiles *files, const Product *product, Run *run) {
    if (!files->c.path) return;
    flush_report(run);
    if (product->has_result && !run->wrong)
        return write_matrix(&files->c, product->c, product->size.m, product->size.n);
    fprintf(stderr, "'%s' was not written, since %s.\n", files->c.path,
            run->wrong ? "a rung was wrong" : "no rung gave an answer");
    run->wrong++;
}
