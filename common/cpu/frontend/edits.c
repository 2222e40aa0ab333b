// Collects edits and complaints, and writes the program out.
#include <stdarg.h>

#include "frontend.h"

enum { MOST_COMPLAINTS = 50, WIDEST_LINE = 200 };

int complaints;

// The pieces are kept apart, since a long list of declarators adds many to one semicolon.
static struct piece *add_piece(struct piece *next, const char *format, va_list arguments) {
    struct piece *piece = cpu_allocate(sizeof *piece);
    *piece = (struct piece){cpu_format_list(format, arguments), next};
    return piece;
}

void put_before(int i, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tokens[i].before = add_piece(tokens[i].before, format, arguments);
    va_end(arguments);
}

void put_after(int i, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tokens[i].after = add_piece(tokens[i].after, format, arguments);
    va_end(arguments);
}

void replace(int i, const char *text) { tokens[i].replacement = text; }

void erase(int first, int end) {
    for (int i = first; i < end; i++) replace(i, "");
}

static char *join_tokens(int first, int end, bool edited) {
    char *text;
    size_t size;
    FILE *out = cpu_open_text(&text, &size);
    for (const struct token *token = &tokens[first]; token < &tokens[end]; token++) {
        if (token->gap < token->text) fputc(' ', out);
        if (edited && token->replacement) {
            fputs(token->replacement, out);
        } else {
            fwrite(token->text, 1, token->length, out);
        }
    }
    fclose(out);
    return text;
}

char *text_of(int first, int end) { return join_tokens(first, end, true); }
char *spelling_of(int first, int end) { return join_tokens(first, end, false); }

static struct piece *reversed(struct piece *piece) {
    struct piece *done = NULL;
    for (struct piece *next; piece; piece = next) {
        next = piece->next;
        piece->next = done;
        done = piece;
    }
    return done;
}

static void write_pieces(FILE *out, const struct piece *piece) {
    for (; piece; piece = piece->next) fprintf(out, " %s ", piece->text);
}

// After an insertion, starts the same line again, so that the columns in the compiler's messages stay right.
static void restore_column(FILE *out, const struct token *token, const char *at) {
    int column = 0;
    while (column < WIDEST_LINE && at - column > tokens->text && at[-column - 1] != '\n') column++;
    if (options.outline && column < WIDEST_LINE && token->kind != LITERAL)
        fprintf(out, "\n# %d\n%*s", token->line, column, "");
}

static void write_token(FILE *out, struct token *token) {
    int length = token->replacement ? (int)strlen(token->replacement) : token->length;
    write_pieces(out, token->before);
    if (token->before) restore_column(out, token, token->text);
    if (length > token->length) fputc(' ', out);
    fwrite(token->replacement ? token->replacement : token->text, 1, length, out);
    for (int i = length; i < token->length; i++)
        fputc(token->text[i] == '\n' ? '\n' : ' ', out);  // a raw string may hold lines
    if (length > token->length) fputc(' ', out);
    write_pieces(out, reversed(token->after));
    if (token->after || length > token->length) restore_column(out, token, token->text + token->length);
}

void write_program(FILE *out) {
    for (struct token *token = tokens + 1; token <= tokens + token_count; token++) {
        fwrite(token->gap, 1, token->text - token->gap, out);
        write_token(out, token);
    }
}

void complain(int i, const char *title, const char *format, ...) {
    if (++complaints > MOST_COMPLAINTS) return;
    va_list arguments;
    va_start(arguments, format);
    char *text = cpu_format_list(format, arguments);
    va_end(arguments);
    cpu_print_message(stderr, (struct source_line){cpu_tidy_path(tokens[i].file), tokens[i].line}, "error", title,
                      text);
    free(text);
}

void unsupported(int i, const char *what, const char *instead) {
    complain(i, cpu_format("the CPU back end does not support %s", what), "%sSee docs/cpu.md, or run this on a GPU.",
             instead);
}
