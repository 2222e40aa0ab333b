// mutate SEED <SOURCE: prints the source with some words deleted, repeated, swapped or replaced.
// Most seeds leave its brackets alone, so that the front end gets as far as reading it.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20 };

static const char *const words[] = {"<<<",
                                    ">>>",
                                    "<",
                                    ">",
                                    "::",
                                    ";",
                                    ",",
                                    "=",
                                    ":",
                                    "?",
                                    "*",
                                    "&",
                                    "...",
                                    "->",
                                    "~",
                                    "[]",
                                    "()",
                                    "{}",
                                    "[[]]",
                                    "template",
                                    "operator",
                                    "struct",
                                    "enum",
                                    "namespace",
                                    "extern \"C\"",
                                    "typedef",
                                    "using",
                                    "decltype",
                                    "if",
                                    "else",
                                    "for",
                                    "do",
                                    "while",
                                    "switch",
                                    "case",
                                    "try",
                                    "catch",
                                    "asm",
                                    "__global__",
                                    "__device__",
                                    "__shared__",
                                    "__constant__",
                                    "__launch_bounds__",
                                    "__attribute__",
                                    "alignas",
                                    "R\"(",
                                    "\"",
                                    "'",
                                    "\n# 1 \"",
                                    "\\"};

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length ? length : 1;
}

int main(int argc, char **argv) {
    static char text[MOST_BYTES];
    if (argc != 2) return 2;
    srandom(strtoul(argv[1], NULL, 10));
    size_t size = fread(text, 1, sizeof text - 1, stdin);
    bool spares_brackets = random() % 8;
    long choices = sizeof words / sizeof *words - (spares_brackets ? 5 : 0), rarity = 4L << random() % 7;
    for (size_t i = 0, length; i < size; i += length) {
        length = word_length(text + i);
        const char *other = text + random() % size;
        bool is_spared = spares_brackets && (strchr("()[]{}\"'#\n", text[i]) || strchr("()[]{}\"'#", *other));
        switch (is_spared || random() % rarity ? -1 : random() % 4) {
        case 0: break;
        case 1: printf("%.*s %.*s", (int)length, text + i, (int)length, text + i); break;
        case 2: printf(" %.*s ", (int)word_length(other), other); break;
        case 3: printf(" %s ", words[random() % choices]); break;
        default: fwrite(text + i, 1, length, stdout);
        }
    }
    return 0;
}
