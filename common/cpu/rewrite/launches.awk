# Turns  k<<<grid, block>>>(x)  into  cuda_cpu::launch(CALL, FIND, "k", grid, block)(x).
# CALL and FIND are lambdas that call k and take its address: see include/cuda_cpu/launch.h.

function is_launch(i) { return token[i] == "<<" && token[i + 1] == "<" && token[i - 1] != "operator" }

function is_keyword(i) { return token[i] ~ /^(if|else|for|while|do|switch|return|constexpr)$/ }

# The first token of the expression that ends at token i: k, space::k<4>, table[i].k, (*pointer) or pick(n).
function kernel_start(i) {
    while (i > 1) {
        if (token[i] == ">") {
            i = template_start(i) - 1
        } else if (token[i] == "]") {
            i = partner[i] - 1
        } else if (token[i] == ")") {
            i = partner[i]
            if (!(is_name(i - 1) && !is_keyword(i - 1)) && token[i - 1] != ">" && token[i - 1] != "]") break
            i--
        } else if (token[i - 1] == "::" && (is_keyword(i - 2) || !is_name(i - 2) && token[i - 2] != ">")) {
            return i - 1
        } else if (token[i - 1] == "::" || token[i - 1] == "." || token[i - 1] == "->") {
            i -= 2
        } else {
            break
        }
    }
    return i
}

# The first ">" of the ">>>(" that closes the launch opened at token i, or 0.
function configuration_end(i) {
    for (; i <= count && token[i] != ";"; i = step(i))
        if (token[i] == ">" && token[i + 1] == ">" && token[i + 2] == ">" && token[i + 3] == "(") return i
    return 0
}

function rewrite_launch(i,    first, end, kernel) {
    end = configuration_end(i)
    if (!end) return complain(i, "a launch has the form kernel<<<grid, block>>>(arguments).")
    first = kernel_start(i - 1)
    kernel = text_of(first, i - 1)
    erase(first, i + 1)
    replace(first, "::cuda_cpu::launch([&](auto &&...cuda_cpu_arguments) { " \
        kernel "(static_cast<decltype(cuda_cpu_arguments)>(cuda_cpu_arguments)...); }, " \
        "[&](auto cuda_cpu_find) -> decltype(cuda_cpu_find(" kernel ")) { return cuda_cpu_find(" kernel "); }, " \
        quoted(kernel) ", ")
    erase(end, end + 2)
    replace(end, ")")
    # NULL would reach a kernel template as an integer.
    for (i = end + 4; i < partner[end + 3]; i = step(i))
        if (token[i] == "__null") replace(i, "nullptr")
}
