// The front end turns preprocessed CUDA into plain C++, and keeps every line where it was.
//
// It is run once for each of three outputs:
//   the host's side     kernels are stubs that ask the runtime for a launch
//   the device's side   host functions do nothing
//   the outline         both as written, with each function and variable marked, for ../join to audit
//
// It reads declarations, statements and scopes, and so knows what each name stands for. It does not work out types or
// choose among overloads: whatever needs that is left to the compiler, by way of the outline. Tokens are never changed,
// only annotated with edits, so each rule sees the program as it was written.
#pragma once
#include "../base/base.h"

extern struct options {
    bool host, device;  // whose text this is. An outline serves both if they have the same
    bool outline;
    bool check, clang;
    bool no_inlining;
    bool traced;
    bool only_includes;
} options;

// Whether this output is the one that the checker watches kernels in.
static inline bool is_watched_device(void) { return options.check && options.device && !options.outline; }

// names.c

// What a keyword says. A declaration has the sum of its keywords' words.
enum word {
    RESERVED = 1 << 0,  // every keyword
    SPECIFIER = 1 << 1,
    BUILT_IN_TYPE = 1 << 2,
    ATTRIBUTE = 1 << 3,  // followed by brackets
    TYPE_OF = 1 << 4,    // likewise
    CLASS_KEY = 1 << 5,
    VOID = 1 << 6,
    AUTO = 1 << 7,
    CONST = 1 << 8,
    CONSTEXPR = 1 << 9,
    STATIC = 1 << 10,
    EXTERN = 1 << 11,
    THREAD_LOCAL = 1 << 12,
    TYPEDEF = 1 << 13,
    FRIEND = 1 << 14,
    INLINE = 1 << 15,
    NO_INLINE = 1 << 16,
    FORCE_INLINE = 1 << 17,
    VOLATILE = 1 << 18,
    VIRTUAL = 1 << 19,
    HOST = 1 << 20,
    DEVICE = 1 << 21,
    GLOBAL = 1 << 22,
    SHARED = 1 << 23,
    CONSTANT = 1 << 24,
    MANAGED = 1 << 25,
    BOUNDS = 1 << 26,
    CUDA = 1 << 27,  // it is erased
};

enum space { ON_HOST, ON_BOTH, ON_DEVICE, IN_KERNEL };

// Each spelling is stored once, with what is known of all the things that go by it.
struct name {
    const char *text;
    struct name *next;
    unsigned word;
    struct symbol *symbol;  // what it means in the scope that is being read
    bool is_template;
    bool in_library;   // a system header calls or declares a function of that name, or it is such a header's name
    bool is_wide;      // a type that is aligned for wide accesses, or a variable of one
    bool is_volatile;  // a variable, member or type of that name is
    // Counts, in the program's own files. The second leaves out those in functions, and the last three are among it.
    unsigned declarations, outer_declarations, kernels, host_functions, host_tables;
    bool runs_code_when_made;         // a class whose default constructor is not empty
    uint32_t by_value, not_by_value;  // which parameters may be structs that are copied
};

struct symbol {
    struct name *name;
    struct symbol *hidden;
    int depth;  // of its scope
    enum { VALUE, FUNCTION, TYPE } kind;
    unsigned words;
    bool is_array, is_reference, is_dynamic_shared, is_host_table;
    bool address_taken, is_returned, jumped_over, in_own_initialiser, being_initialised;
    const char *shared_type;
    LIST(int) decltypes;  // where its name is the operand of one
    unsigned use;
};

struct name *intern(const char *text, size_t length);
void learn_keywords(void);
size_t open_scope(void);
void close_scope(size_t scope);
struct symbol *declare(int token, int kind);
void note_jump_into(size_t scope);

// tokens.c. A token is known by its number. Number 0 and the last few are empty, so that looking around is safe.

struct piece {
    const char *text;
    struct piece *next;
};
enum kind { PUNCTUATION, IDENTIFIER, LITERAL };
struct token {
    struct name *name;
    const char *gap;  // where the space and line markers before it begin
    const char *text, *file;
    int length, line;
    int partner;  // of a bracket
    int angle;    // the other end of a template's < >
    enum kind kind;
    bool in_library;
    struct piece *before, *after;  // the latest first
    const char *replacement;
};
extern struct token *tokens;
extern int token_count;
extern const char *text_end;

void read_tokens(char *text, size_t size);
bool pair_brackets(void);  // brackets.c

static inline const char *text_at(int i) { return tokens[i].name->text; }
static inline bool is(int i, const char *text) { return strcmp(text_at(i), text) == 0; }
static inline bool is_any(int i, const char *texts) { return cpu_is_one_of(text_at(i), texts); }
static inline unsigned word_at(int i) { return tokens[i].name->word; }
static inline bool is_name(int i) { return tokens[i].kind == IDENTIFIER && !word_at(i); }
// The next token at the same depth, and the same with a template's arguments counted as brackets.
static inline int step(int i) { return (tokens[i].partner > i ? tokens[i].partner : i) + 1; }
static inline int stride(int i) { return tokens[i].angle > i ? tokens[i].angle + 1 : step(i); }
int find(int i, int end, const char *texts);  // the first of them at this depth, or `end`

// includes.c

void check_include(int token, const char *header);  // the token stands at the #include, in the file that has it

// edits.c

// A later edit goes around earlier ones.
__attribute__((format(printf, 2, 3))) void put_before(int i, const char *format, ...);
__attribute__((format(printf, 2, 3))) void put_after(int i, const char *format, ...);
void replace(int i, const char *text);
void erase(int first, int end);
char *text_of(int first, int end);      // on one line, with the replacements so far
char *spelling_of(int first, int end);  // the same, without them
void write_program(FILE *out);
__attribute__((format(printf, 3, 4))) void complain(int i, const char *title, const char *format, ...);
void unsupported(int i, const char *what, const char *instead);
extern int complaints;

// declarations.c

struct specifiers {
    int start, first, end;  // `first` comes after any [[attributes]] and alignas, and is where more can be added
    int statement_end;
    unsigned words;
    int type_name, bounds, class_key, class_body;  // tokens, or 0
    bool is_standard, is_instantiation;
};

struct declarator {
    int first, name, end;  // where there is no name, `name` is the token that would come after it
    int parameters, initialiser, body;
    int terminator;  // the , or ; after it
    struct name *owner;
    bool is_named, is_qualified, is_pointer, is_reference, is_array, is_pack, is_operator, is_destructor;
    unsigned words;  // its own, and its specifiers'
};

enum place { AT_FILE_SCOPE, IN_CLASS, IN_BLOCK, IN_FOR, IN_CONDITION, IN_PARAMETERS };

// Where the reader is.
extern struct context {
    struct function *function;
    struct name *owner;  // the innermost class or namespace
    int bases, class_body;
    bool in_template, in_device_variable, is_private;
    int depth;
} context;

void read_declarations(int i, int end, enum place place);
int read_declaration(int i, int end, enum place place);
bool go_deeper(int i);

// declarators.c

int skip_attributes(int i);
int skip_qualified_name(int i);
int read_specifiers(int i, int end, enum place place, struct specifiers *specifiers);
int read_declarator(int i, int end, enum place place, const struct specifiers *specifiers,
                    struct declarator *declarator);
bool is_volatile(const struct specifiers *specifiers, const struct declarator *declarator);
bool starts_declaration(int i);
unsigned claim(int i);

struct parameter {
    struct specifiers specifiers;
    struct declarator declarator;
};
typedef LIST(struct parameter) parameter_list;
parameter_list read_parameters(int opening);

// statements.c, expressions.c

void read_block(int opening);
void read_expression(int i, int end);
void rewrite_calls(void);
extern bool device_uses_volatile;
bool ends_value(int i);

// functions.c

struct function {
    enum space space;
    int body;
    bool is_constexpr, is_lambda;
    const char *bars_lambdas;  // what it is, if nvcc allows no __device__ lambda in it
    bool keeps_locals;         // they must stay as they are declared
    size_t scope, switch_scope;
    int loops;             // that the reader is inside
    int jumps, continues;  // seen so far. The first counts break, return and goto
    LIST(struct local) locals;
    struct function *outer;
};
static inline bool in_device_code(void) { return context.function && context.function->space != ON_HOST; }
void declare_function(const struct specifiers *specifiers, const struct declarator *declarator, enum place place);
void read_body(struct function *function, const parameter_list *parameters, int initialisers);
bool has_decltype_auto(int first, int end);
bool needs_inlining(enum space space, unsigned words, const parameter_list *parameters);
int mark_for(enum space space);
extern bool has_empty_constructor, has_bit_fields;

// prototypes.c

// What is known of a function from all its declarations so far.
struct prototype {
    const struct name *name, *owner;
    uint64_t signature;
    enum space space;
    bool is_virtual;
    int bounds;
};
enum space space_for(unsigned words, enum space otherwise);
struct prototype reconcile(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                           const parameter_list *parameters);

// hints.c

void note_wide_name(int name, int first, int end);  // from the tokens that declare it
void leave_hints(const struct declarator *function);

// lambdas.c

int read_lambda(int opening);  // returns the token after it, or 0 if it is none

// kernels.c

void check_kernel(const struct declarator *declarator, enum place place, const parameter_list *parameters);
void rewrite_kernel(const struct specifiers *specifiers, const struct declarator *declarator,
                    const parameter_list *parameters, int bounds);
void rewrite_launch(int i, int first, int end);

// variables.c, locals.c

void declare_variable(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                      struct symbol *symbol);
extern int dynamic_arrays;
struct local {
    struct specifiers specifiers;
    struct declarator declarator;
    struct symbol *symbol;
    int for_start, for_end;  // if it is declared in a for's head
};
void note_local(const struct specifiers *specifiers, const struct declarator *declarator, enum place place,
                struct symbol *symbol);
void watch_locals(const struct function *function);

// uses.c

enum use_kind { USE_CONDITION, USE_EXPRESSION, USE_DECLARATION, USE_UNSEEN };
int begin_use(int first, int end, enum use_kind kind, unsigned use);  // before its tokens are read
void end_use(int record);
void add_use(int record, unsigned use);
void note_token(int i);
void note_branch(int test, int first, int end);  // the statement that an if governs
void note_search(int test, int first, int end);  // the whole of a while
void note_mention(struct symbol *symbol);
void note_assigned(struct symbol *symbol);
extern int governing_test;
void announce_uses(void);

// rules.c

void check_token(int i, bool is_evaluated);
void check_names(void);
