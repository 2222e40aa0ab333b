// Splits preprocessed C++ into tokens. Space and line markers are left in the gaps between them.
#include <ctype.h>

#include "frontend.h"

enum { PADDING = 8, LONGEST_DELIMITER = 16 };

struct token *tokens;
int token_count;
const char *text_end;

static LIST(struct token) list;
static struct name *file;  // its in_library says whether it is a system header
static int line;

static bool is_in_word(char c) { return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80; }

static const char *skip_quoted(const char *p) {
    char quote = *p++;
    while (p < text_end && *p != quote && *p != '\n') p += *p == '\\' && p + 1 < text_end ? 2 : 1;
    return p + (*p == quote);
}

// R"delimiter( ... )delimiter"
static const char *skip_raw_string(const char *p) {
    size_t length = 0;
    while (length <= LONGEST_DELIMITER && p[length + 1] && p[length + 1] != '(') length++;
    if (p[length + 1] != '(') return skip_quoted(p);
    char closing[LONGEST_DELIMITER + 4];
    snprintf(closing, sizeof closing, ")%.*s\"", (int)length, p + 1);
    const char *found = strstr(p, closing);
    return found ? found + strlen(closing) : text_end;
}

static const char *skip_number(const char *p) {
    while (is_in_word(*p) || *p == '.' || (*p == '\'' && is_in_word(p[1])) ||
           ((*p == '+' || *p == '-') && strchr("eEpP", p[-1])))
        p++;
    return p;
}

// A > stands alone unless = follows it, since it may close a template.
static const char *skip_punctuation(const char *p) {
    static const char *const longer[] = {"...", "<<=", "->", "::", "<<", "<=", ">=", "==", "!=", "&&", "||",
                                         "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (size_t i = 0; i < COUNT_OF(longer); i++) {
        if (*p == *longer[i] && starts_with(p, longer[i])) return p + strlen(longer[i]);
    }
    return p + 1;
}

static const char *skip_token(const char *p, enum kind *kind) {
    const char *start = p;
    *kind = LITERAL;
    if (isdigit((unsigned char)*p) || (*p == '.' && isdigit((unsigned char)p[1]))) return skip_number(p);
    while (is_in_word(*p)) p++;
    bool is_prefix = p - start <= 3 && strspn(start, "u8ULR") == (size_t)(p - start);
    if (is_prefix && *p == '"' && p > start && p[-1] == 'R') return skip_raw_string(p);
    if (is_prefix && (*p == '"' || *p == '\'')) return skip_quoted(p);
    *kind = p > start ? IDENTIFIER : PUNCTUATION;
    return p > start ? p : skip_punctuation(p);
}

// The preprocessor writes a backslash before a quote or a backslash, and clang writes other odd bytes in octal.
static struct name *read_file_name(const char *p, const char *end) {
    char *name = cpu_allocate(end - p + 1), *out = name;
    while (p < end) {
        if (*p == '\\' && end - p > 3 && strspn(p + 1, "01234567") >= 3) {
            *out++ = (char)((p[1] - '0') * 64 + (p[2] - '0') * 8 + (p[3] - '0'));
            p += 4;
        } else {
            p += *p == '\\';
            *out++ = *p++;
        }
    }
    char *key = cpu_format("\"%s", name);  // so that it is no identifier's spelling
    struct name *interned = intern(key, strlen(key));
    free(key);
    free(name);
    return interned;
}

static void add_token(const char *gap, const char *text, const char *end, enum kind kind) {
    // Nothing looks a literal up, and a long one would be slow to store.
    struct name *name = intern(text, kind == LITERAL ? smaller(end - text, 8) : (size_t)(end - text));
    name->in_library |= file->in_library && end[*end == ' '] == '(';
    APPEND(list, (struct token){name, gap, text, file->text + 1, (int)(end - text), line, .kind = kind,
                                .in_library = file->in_library});
    tokens = list.items;
    if (file->in_library && name->word & (HOST | DEVICE))
        tokens[list.count - 1].replacement = "";  // it may run anywhere
    if (file->in_library && name->word & FORCE_INLINE) tokens[list.count - 1].replacement = "inline";
}

// A line marker reads: # LINE "FILE" FLAGS. Flag 1 enters a file, and 3 says that it is a system header.
static void read_line_marker(const char *p, const char *end) {
    const char *quote = memchr(p, '"', end - p);
    if (!quote) return;
    const char *flags = skip_quoted(quote);
    struct name *entered = read_file_name(quote + 1, flags - 1);
    entered->in_library |= starts_with(flags, " 1 3");
    if (entered->in_library && starts_with(flags, " 1")) {
        add_token(p, p, p, PUNCTUATION);
        check_include((int)--list.count, entered->text + 1);
    }
    file = entered;
    line = (int)(strtol(p + 1, NULL, 10) % INT32_MAX) - 1;
}

// Pragmas that only nvcc knows are dropped. Others stay in the gap.
static bool is_nvcc_pragma(const char *p) {
    const char *const pragmas[] = {"#pragma unroll", "#pragma nounroll", "#pragma nv_", "#pragma diag_",
                                   "#pragma hd_warning"};
    for (size_t i = 0; i < COUNT_OF(pragmas); i++) {
        if (starts_with(p, pragmas[i])) return true;
    }
    return false;
}

void read_tokens(char *text, size_t size) {
    text_end = text + size;
    file = intern("\"", 1);
    add_token(text, text, text, PUNCTUATION);
    const char *gap = text;
    bool starts_line = true;
    for (char *p = text; p < text_end;) {
        if (isspace((unsigned char)*p) || !*p) {
            line += *p == '\n';
            starts_line |= *p++ == '\n';
        } else if (starts_line && *p == '#') {
            size_t length = strcspn(p, "\n");
            if (p[1] == ' ' && isdigit((unsigned char)p[2])) read_line_marker(p, p + length);
            if (is_nvcc_pragma(p)) memset(p, ' ', length);
            p += length;
        } else {
            enum kind kind;
            const char *end = skip_token(p, &kind);
            add_token(gap, p, end, kind);
            for (; p < end; p++) line += *p == '\n';
            gap = end;
            starts_line = false;
        }
    }
    token_count = (int)list.count;
    for (int i = 0; i < PADDING; i++) add_token(gap, text_end, text_end, PUNCTUATION);
}

int find(int i, int end, const char *texts) {
    while (i < end && !is_any(i, texts)) i = step(i);
    return i < end ? i : end;
}
