# Turns preprocessed CUDA into plain C++, keeping every line where it was.
# compile.sh gives awk every file in this folder, and sets `mode` to fast or check.
# Exits with 1 after an error. Ends its output with a comment if device code uses `volatile`.

BEGIN { count = 0 }

# Some distributions put these in /usr/include, where the compiler finds them.
function is_nvidia_library(path) {
    return path ~ /\/include\/(cccl\/)?(thrust|cub|cuda\/std|crt)\// ||
        path ~ /\/(cublas|curand|cufft|cusparse|cusolver|cudnn|nccl|driver_types)[^\/]*$/
}

raw_string_end != "" {
    line++
    read_code($0)
    next
}

/^# [0-9]+ "/ {
    read_line_marker($0)
    if (in_system_header && !failed && is_nvidia_library(file)) {
        add_token("")
        unsupported(count, "NVIDIA's libraries")
    }
    pending_gap = pending_gap $0 "\n"
    next
}

# System headers hold no CUDA, and are most of the input: keep them as ready-made lines.
in_system_header {
    verbatim[count, ++verbatim_lines[count]] = pending_gap $0
    pending_gap = ""
    next
}

{
    line++
    if ($0 ~ /^[ \t]*#[ \t]*pragma[ \t]+(unroll|nv_|diag_|hd_warning)/) pending_gap = pending_gap "\n"
    else if ($0 ~ /^[ \t]*#/) pending_gap = pending_gap $0 "\n"
    else read_code($0)
}

# Notes where the device function that is declared at token i ends.
function enter_function(i,    body) {
    body = body_start(i)
    if (!body || i < device_end) return
    device_start = body
    device_end = partner[body]
    in_kernel = token[i] == "__global__"
    also_on_host = declares(declaration_start(i), body, "^__host__$")
    watch_loops = mode == "check" && !declares(declaration_start(i), body, "^const(expr|eval)$")
    if (in_kernel) rewrite_kernel(i, body)
    else if (mode == "check") inline_if_needed(i, body)
}

# True in a lambda, as in [=] __device__ (int x), and not after an attribute such as [[maybe_unused]].
function follows_captures(i) { return token[i - 1] == "]" && token[i - 2] != "]" }

function rewrite_keyword(i,    word) {
    word = token[i]
    if (word == "__global__") {
        replace(i, "__attribute__((noinline))")
        enter_function(i)
    } else if (word == "__device__" || word == "__constant__" || word == "__managed__") {
        replace(i, "")
        if (!follows_captures(i) && find_variables(i + 1)) register_symbols(i, i < device_end)
        else enter_function(i)
    } else if (word == "__shared__") {
        rewrite_shared(i, in_kernel && i < device_end)
    } else if (word == "__launch_bounds__" || word == "__maxnreg__") {
        erase(i, partner[i + 1])
    } else if (word == "__forceinline__") {
        replace(i, declares(declaration_start(i), i + 3, "^inline$") ? "" : "inline")
    } else if (word == "__noinline__" && token[i - 1] != "(") {
        replace(i, "__attribute__((noinline))")
    } else if (word ~ /^(__host__|__grid_constant__|__restrict__|__restrict)$/) {
        # __restrict__ goes too: other threads do change the memory while this one waits at a barrier.
        replace(i, "")
    } else if (word == "__cluster_dims__") {
        unsupported(i, "thread block clusters (__cluster_dims__)")
    }
}

function opens_function(i) {
    return token[i] == "{" && token[i - 1] ~ /^(\)|const|noexcept)$/ && !is_attribute(partner[i - 1] - 1)
}

# Device code uses volatile memory if it says so, or names a variable, member or type that was declared so.
function look_for_volatile(i,    j) {
    if (i < device_end) {
        if (token[i] == "volatile" && token[i - 1] !~ /asm/ || token[i] in volatile_names) uses_volatile = 1
    } else if (token[i] == "volatile" && i > function_end) {
        if (token[i - 3] == "using") volatile_names[token[i - 2]] = 1
        else if (find_variables(i + 1)) for (j = 1; j <= variables; j++) volatile_names[token[variable[j]]] = 1
    }
}

function write_program(    i, j) {
    for (i = 0; i <= count; i++) {
        printf "%s%s%s%s", gap[i], before[i], (i in replacement) ? replacement[i] : token[i], after[i]
        for (j = 1; j <= verbatim_lines[i]; j++) print verbatim[i, j]
    }
    print pending_gap
    if (uses_volatile) print "// cuda_cpu: volatile"
}

END {
    pair_brackets()
    for (i = 1; i <= count; i++) {
        if (i <= function_end && (i > device_end || also_on_host)) refuse_architecture_test_before(i)
        if (i > function_end && opens_function(i)) function_end = partner[i]
        if (token[i] ~ /^__/) rewrite_keyword(i)
        look_for_volatile(i)
        if (i > device_start && i < device_end) rewrite_device_token(i, also_on_host)
        else if (is_launch(i)) rewrite_launch(i)
    }
    if (failed) exit 1
    write_program()
}
