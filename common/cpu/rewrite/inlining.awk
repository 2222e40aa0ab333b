# gcc does not report the load in f(array[i]) when f takes a struct by value, unless f is inlined.
# So a checking build inlines each device function that may take one.

function may_take_struct(opening,    i, by_address, named_types) {
    for (i = opening + 1; i <= partner[opening]; i = step(i)) {
        if (token[i] == "," || i == partner[opening]) {
            if (named_types > 1 && !by_address) return 1  # one of the names is the parameter's
            by_address = named_types = 0
        } else if (token[i] ~ /^[*&[]$/) {
            by_address = 1
        } else if (is_name(i) && token[i] !~ /^(const|void|bool|char|short|int|long|(un)?signed|float|double|.*_t)$/) {
            named_types++
        }
    }
    return 0
}

function parameter_list(i, body) {
    for (; i < body; i = step(i))
        if (token[i] == "(" && !is_attribute(i - 1) && token[i - 1] != "operator") return i
    return 0
}

# The name before the parameters that open at token i, and before any template arguments. An operator has none.
function function_name(i) {
    if (token[i - 1] == ">" && token[i - 2] != "operator") i = template_start(i - 1)
    return is_name(i - 1) ? token[i - 1] : ""
}

# Every cycle of calls has a function that is called before its definition ends. Such a one is left alone.
function inline_if_needed(i, body,    first, opening, j) {
    for (j = body; j < partner[body]; j++) called[token[j]] = 1
    first = declaration_start(i)
    opening = parameter_list(i, body)
    if (!opening || follows_captures(first) || (function_name(opening) in called)) return
    if (declares(first, opening, "^__noinline__$") || !may_take_struct(opening)) return
    prepend(first, "__attribute__((always_inline)) ")
    if (!declares(first, opening, "^(inline|__inline|__inline__|__forceinline__)$")) prepend(first, "inline ")
}
