# shellcheck shell=bash
# Says why a step of compile.sh failed, and whose fault that may be.

machine_faults='No space left|Disk quota|when writing output|File too large|size limit|memory exhausted|out of memory|Cannot allocate|bad_alloc|failed to map|Killed|terminated program|annot fork'
missing='not (been )?declared|undeclared|name a type|unknown type|no .* named|not a member|No such file|not found'
cuda_like='cuda|cu[A-Z]|CU|cu(blas|rand|fft|dnn|sparse|solver|b\b)|nccl|npp|thrust|__|nv|tex([1-3C]|ture)|surf|atomic|cooperative_groups'

# explain STEP STATUS LOG: exits.
explain() {
    local step=$1 status=$2 log=$3 wide
    wide=$(sed -n "s/:1:[0-9:]* warning: null character.*//p; s/.*UTF-16.* detected in '\(.*\)',.*/\1/p" "$log" | sed -n 1p)
    if [[ -n $wide ]]; then say_utf16 "$wide" && exit "$WRONG"; fi
    [[ $step != ask_nvcc ]] || echo "nvcc refuses this program:" >&2
    grep -v '^ptxas info\|bytes stack frame' "$log" >&2 || true
    if ((status == MACHINE || status > 125)) || [[ ! -s $log ]] || grep -v '^ ' "$log" | grep -qE "$machine_faults"; then
        die "$MACHINE" "This machine could not compile the program. Check its free disk space and memory, and \`ulimit -a\`."
    elif [[ -z ${thrust-} ]] && grep -qE "error: '?thrust/.*(No such file|not found)" "$log"; then
        die "$MACHINE" "Thrust is not installed. It comes with the CUDA Toolkit, or alone: sudo apt install libthrust-dev"
    elif grep -qE "error: '?helper_(cuda|functions|math|timer|string)\.h" "$log"; then
        echo "That header is in the Common folder of NVIDIA's cuda-samples. Name the folder: NVCCFLAGS=-I/path/to/Common" >&2
    elif [[ $step == build_outlines || $step == build_plain ]] && grep -E "$missing" "$log" | grep -qE "error: (.*')?($cuda_like)"; then
        echo "If that name is spelled right, the CPU back end does not support it. See docs/cpu.md, or run this on a GPU." >&2
    elif grep -qE "no matching function for call to .atomic" "$log"; then
        echo "CUDA has no such atomic. Pass an address. Each takes int or unsigned, atomicAdd takes float too, and a loop of atomicCAS does the rest." >&2
    elif grep -qE "error: .*(to .cudaMemLocation|'cudaMem(PrefetchAsync|Advise)')" "$log"; then
        echo "CUDA 13 takes a place, not a device's number: cudaMemPrefetchAsync(p, bytes, {cudaMemLocationTypeDevice, 0}, 0)." >&2
    elif grep -q tsan-distinguish-volatile "$log"; then
        die "$MACHINE" "Kernels that use volatile need gcc 11 or clang 11, or later. Choose one with CXX=."
    elif grep -qE "multiple definition of .main'" "$log"; then
        echo "These files hold more than one program. Name the files of just one, as in FILE='a.cu b.c'." >&2
    elif grep -qE "undefined reference to .(omp|GOMP)_" "$log"; then
        echo "This program uses OpenMP. Add NVCCFLAGS='-Xcompiler -fopenmp'." >&2
    elif grep -q "undefined reference" "$log"; then
        echo "If another file defines that, name both, as in FILE='a.cu b.c', or their folder. For a library, add NVCCFLAGS=-lNAME." >&2
    fi
    exit "$WRONG"
}
