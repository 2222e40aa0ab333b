// Spellings, keywords and scopes.
#include "frontend.h"

static struct name **table;
static size_t table_size, name_count;

static LIST(struct symbol *) in_scope;
static int depth;

static size_t hash(const char *text, size_t length) {
    uint64_t value = 0xcbf29ce484222325U;
    while (length--) value = (value ^ (unsigned char)*text++) * 0x100000001b3U;
    return value >> 16;
}

static void grow_table(void) {
    size_t size = table_size ? 4 * table_size : 1 << 14;
    struct name **grown = cpu_allocate(size * sizeof(struct name *));
    for (size_t i = 0; i < table_size; i++) {
        for (struct name *name = table[i], *next; name; name = next) {
            struct name **chain = &grown[hash(name->text, strlen(name->text)) % size];
            next = name->next;
            name->next = *chain;
            *chain = name;
        }
    }
    free(table);
    table = grown;
    table_size = size;
}

struct name *intern(const char *text, size_t length) {
    if (name_count == table_size) grow_table();
    struct name **chain = &table[hash(text, length) % table_size];
    for (struct name *name = *chain; name; name = name->next) {
        if (strncmp(name->text, text, length) == 0 && !name->text[length]) return name;
    }
    struct name *name = cpu_allocate(sizeof *name + length + 1);
    *name = (struct name){.text = memcpy(name + 1, text, length), .next = *chain};
    name_count++;
    return *chain = name;
}

static const struct {
    unsigned word;
    const char *spellings;
} keywords[] = {
    {0,
     "alignof __alignof__ and asm __asm __asm__ bitand bitor break case catch compl const_cast continue co_await "
     "co_return "
     "co_yield default delete do dynamic_cast else false for goto if namespace new noexcept not not_eq nullptr "
     "operator or private "
     "protected public reinterpret_cast requires return sizeof static_assert static_cast switch template this throw "
     "true try typeid "
     "using while xor __null"},
    {SPECIFIER | VOLATILE, "volatile __volatile__"},
    {SPECIFIER, "mutable register explicit typename __extension__"},
    {SPECIFIER | BUILT_IN_TYPE,
     "bool char char8_t char16_t char32_t wchar_t short int long signed unsigned float double __int128 _Complex"},
    {SPECIFIER | BUILT_IN_TYPE | VOID, "void"},
    {SPECIFIER | AUTO, "auto"},
    {SPECIFIER | CONST, "const"},
    {SPECIFIER | CONSTEXPR, "constexpr consteval"},
    {SPECIFIER | STATIC, "static"},
    {SPECIFIER | EXTERN, "extern"},
    {SPECIFIER | THREAD_LOCAL, "thread_local __thread"},
    {SPECIFIER | TYPEDEF, "typedef"},
    {SPECIFIER | FRIEND, "friend"},
    {SPECIFIER | INLINE, "inline __inline __inline__"},
    {SPECIFIER | VIRTUAL, "virtual"},
    {CLASS_KEY, "struct class union enum"},
    {TYPE_OF, "decltype typeof __typeof __typeof__"},
    {ATTRIBUTE, "__attribute__ __attribute alignas"},
    {CUDA | SPECIFIER | HOST, "__host__"},
    {CUDA | SPECIFIER | DEVICE, "__device__"},
    {CUDA | SPECIFIER | GLOBAL, "__global__"},
    {CUDA | SPECIFIER | SHARED, "__shared__"},
    {CUDA | SPECIFIER | CONSTANT, "__constant__"},
    {CUDA | SPECIFIER | MANAGED, "__managed__"},
    {CUDA | SPECIFIER | NO_INLINE, "__noinline__"},
    {CUDA | SPECIFIER | FORCE_INLINE, "__forceinline__"},
    // __restrict__ goes too: other threads do change the memory while this one waits at a barrier.
    {CUDA | SPECIFIER, "__grid_constant__ __restrict__ __restrict"},
    {CUDA | ATTRIBUTE | BOUNDS, "__launch_bounds__"},
    {CUDA | ATTRIBUTE, "__maxnreg__ __cluster_dims__"},
};

void learn_keywords(void) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        for (const char *text = keywords[i].spellings; *text; text += strspn(text, " ")) {
            size_t length = strcspn(text, " ");
            intern(text, length)->word = keywords[i].word | RESERVED;
            text += length;
        }
    }
}

// A namespace opens no scope here: its names stay in sight, as if it were followed by `using namespace`.
size_t open_scope(void) {
    depth++;
    return in_scope.count;
}

void close_scope(size_t scope) {
    while (in_scope.count > scope) {
        struct symbol *symbol = in_scope.items[--in_scope.count];
        symbol->name->symbol = symbol->hidden;
    }
    depth--;
}

struct symbol *declare(int token, int kind) {
    struct name *name = tokens[token].name;
    struct symbol *symbol = cpu_allocate(sizeof *symbol);
    *symbol = (struct symbol){.name = name, .hidden = name->symbol, .depth = depth, .kind = kind};
    name->declarations++;
    name->outer_declarations += !context.function;
    APPEND(in_scope, symbol);
    return name->symbol = symbol;
}

// A goto or a case may land here, past the declarations since `scope` began.
void note_jump_into(size_t scope) {
    for (size_t i = in_scope.count; i > scope && !in_scope.items[i - 1]->jumped_over; i--)
        in_scope.items[i - 1]->jumped_over = true;
}
