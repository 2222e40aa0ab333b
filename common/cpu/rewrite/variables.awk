# Tells the runtime about variables in GPU memory.
#
#   __shared__ float t[4];   becomes a reference to memory that the runtime hands out, with a name and bounds
#   __device__ int n;        stays where it is, and is registered

function is_attribute(i) { return token[i] ~ /^(__attribute__|alignas|__launch_bounds__|__maxnreg__)$/ }

# The first token of the declaration that holds token i, not counting a template's head.
function declaration_start(i) {
    while (i > 1) {
        if (token[i - 1] == ")" && is_attribute(partner[i - 1] - 1)) i = partner[i - 1] - 1
        else if (token[i - 1] == ">" && token[template_start(i - 1) - 1] != "template") i = template_start(i - 1)
        else if (is_name(i - 1) || token[i - 1] ~ /^(::|[*&])$/) i--
        else break
    }
    return i
}

function declares(first, last, pattern,    i) {
    for (i = first; i < last; i = step(i))
        if (token[i] ~ pattern) return 1
    return 0
}

# Whether the "(" at token i holds a constructor's arguments, as far as their first token shows.
function holds_values(i) { return token[i + 1] ~ /^[-0-9]/ }

# Lists in variable[1..variables] the names that are declared from token i on.
# Returns the closing ";", or 0 if a function is declared.
function find_variables(i,    name, angles, in_value) {
    variables = 0
    for (; i <= count; i = step(i)) {
        if (is_attribute(i) || token[i] == "decltype") i++
        else if (token[i] == ";" || token[i] == "," && !angles) {
            if (name) variable[++variables] = name
            if (token[i] == ";") return i
            name = in_value = 0
        } else if (in_value) continue
        else if (token[i] == "operator" || is_closing(i)) return 0
        else if (token[i] == "<") angles++
        else if (token[i] == ">") angles--
        else if (angles) continue
        else if (token[i] == "=") in_value = 1
        else if (token[i] == "(" && token[i + 1] == "*") {
            name = i + 2
            in_value = 1
        } else if (token[i] == "(" && !holds_values(i)) return 0
        else if (token[i] ~ /^(struct|union|class)$/) {
            name = 0
            if (is_name(i + 1) && token[i + 2] == "{") i++
        } else if (is_name(i)) name = i
    }
    return 0
}

function rewrite_shared(i, in_kernel,    first, end, dynamic, j, name, type) {
    first = declaration_start(i)
    end = find_variables(i + 1)
    if (!end || !variables) return unsupported(i, "this __shared__ declaration: give the variable a name")
    if (declares(i, end, "^=$")) return complain(i, "a __shared__ variable cannot have an initialiser.")
    dynamic = declares(first, end, "^extern$")
    for (j = first; j < end; j = step(j)) {
        if (token[j] == "extern" || token[j] == "static") replace(j, "")
        if (is_attribute(j)) erase(j, partner[j + 1])  # the runtime aligns every variable generously
    }
    replace(i, "")
    prepend(first, "typedef ")
    for (j = 1; j <= variables; j++) {
        name = token[variable[j]]
        type = name "_cuda_cpu_" i
        replace(variable[j], type)
        append(end, " [[maybe_unused]] static thread_local " type " &" name " = *::cuda_cpu::" \
            (dynamic ? "dynamic_shared<" : "static_shared<") type ">(" quoted(name) ");")
        if (in_kernel && !dynamic)
            append(end, " ::cuda_cpu::note<CUDA_CPU_NOTE_SHARED, sizeof " name ", " variable[j] ">();")
    }
}

# Registers the variables, if any, that the declaration around token i defines.
function register_symbols(i, in_function,    first, end, space, j, name, call) {
    first = declaration_start(i)
    end = find_variables(i + 1)
    if (!end || (end in registered) || declares(first, end, "^(__shared__|constexpr)$")) return
    if (declares(first, end, "^extern$") && !declares(first, end, "^=$")) return
    if (token[first] == "template" || token[first - 1] == ">")
        return unsupported(i, "variable templates in GPU memory")
    registered[end] = 1
    space = declares(first, end, "^__managed__$") ? "MANAGED" : \
        declares(first, end, "^__constant__$") ? "CONSTANT" : "DEVICE"
    for (j = 1; j <= variables; j++) {
        name = token[variable[j]]
        call = "cuda_cpu_symbol(&" name ", sizeof " name ", " quoted(name) ", CUDA_CPU_" space ");"
        append(end, in_function ? " " call : " [[maybe_unused]] static const bool " name "_cuda_cpu_" i " = " call)
    }
}
