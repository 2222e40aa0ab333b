# shellcheck shell=bash disable=SC2034,SC2154
# The flags for each of a program's compilations. compile.sh sets `mode`, `compiler`, `tools` and `generation`, and reads this.

architecture=-D__CUDA_ARCH__=${generation%[af]}0
frontend_flags=("--$mode")
# With DWARF 5, addr2line may name the wrong file.
common_flags=(-ffunction-sections -fdata-sections -fno-strict-aliasing -ffp-contract=off -gdwarf-4)

# The outline calls what the source calls, and it alone prints warnings.
outline_flags=(-g1 -fno-builtin -fno-stack-protector -fno-threadsafe-statics -Wuninitialized -Wno-attributes -Wno-narrowing)

# ../join sends the device's printf and malloc elsewhere, so they may not turn into puts and calloc.
host_flags=(-fwrapv)
device_flags=(-w -Wno-narrowing -fno-builtin-printf -fno-builtin-malloc -fno-threadsafe-statics -fstack-clash-protection)

# -fsanitize makes the compiler call a function at each access. We link our own functions, not its library.
watch_accesses=(-fsanitize=thread)
undefined=alignment,shift-exponent,float-cast-overflow,signed-integer-overflow,integer-divide-by-zero,return

if grep -q clang "$tools/runtime.stamp"; then
    frontend_flags+=(--clang)
    common_flags+=(-Wno-parentheses-equality -Wno-unused-command-line-argument)
    outline_flags+=(-Wno-sometimes-uninitialized)
    host_flags+=(-Wno-narrowing)
    # Otherwise clang drops a path on which a lane hands an unset variable to a shuffle.
    [[ $mode == check ]] || device_flags+=(-ftrivial-auto-var-init=pattern)
    watch_accesses+=(-mllvm -tsan-instrument-read-before-write)
    watch_volatile=(-mllvm -tsan-distinguish-volatile)
    undefined+=,array-bounds
    trace_blocks=("-fsanitize-coverage=bb,no-prune,trace-pc" -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
        -mllvm -inline-threshold=20000 -mllvm -disable-lsr -mllvm -disable-block-placement -mllvm -jump-threading-threshold=0
        -mllvm -enable-tail-merge=false -mllvm -disable-tail-duplicate -mllvm -disable-loop-idiom-all)
else
    watch_volatile=(--param tsan-distinguish-volatile=1)
    undefined+=,bounds
    trace_blocks=(-fsanitize-coverage=trace-pc -fno-tree-vectorize -fno-ivopts -fno-reorder-blocks -fno-thread-jumps
        -fno-reorder-blocks-and-partition -fno-crossjumping -fno-tree-tail-merge -fno-tree-loop-distribute-patterns)
fi

# nvcc fuses a * b + c into one operation, which rounds once. Every 64-bit Arm can, and most x86.
device_flags+=(-ffp-contract=fast)
if grep -qsw fma /proc/cpuinfo; then device_flags+=(-mfma); fi

# Without optimisation, the accesses are the source's, in the source's order.
device_macro=-UCUDA_CPU_TRACED
if [[ $mode == check ]]; then
    preprocess_flags+=(-DCUDA_ON_CPU_CHECK)
    optimise=(-O0)
    watching=(-g -O0 "${watch_accesses[@]}" -fstack-protector-strong)
    host_flags+=("${watching[@]}")
    device_flags+=("${watching[@]}" "-fsanitize=$undefined" -fno-omit-frame-pointer)
else
    optimise=(-O2)
    host_flags+=(-O2 -g1 -fno-math-errno)
    device_flags+=(-O2 -g1 -fno-math-errno -fwrapv)
fi
if [[ $mode == fast ]]; then watch_volatile+=(-O0 "${watch_accesses[@]}"); fi

# A traced kernel reports each basic block as well. It is optimised, so that values stay in registers as under nvcc, but
# its loops and branches keep the shape that the source gave them.
if [[ $mode == profile ]]; then
    preprocess_flags+=(-DCUDA_ON_CPU_PROFILE)
    device_macro=-DCUDA_CPU_TRACED
    untraced_flags=("${device_flags[@]}")
    device_flags+=("${watch_accesses[@]}" "${trace_blocks[@]}" -fno-jump-tables -fno-optimize-sibling-calls -fno-stack-protector)
fi
