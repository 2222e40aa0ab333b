# shellcheck shell=bash disable=SC2034,SC2154
# Sorts compile.sh's flags by the step that needs them. Libraries and objects belong to the link, and the preprocessor's
# options to the first step alone.

# None of these is empty when it is used, which bash before 4.4 would call unset.
preprocess_flags=(-DCUDA_ON_CPU -U_FORTIFY_SOURCE -isystem "$here/include")
compile_flags=(-std=gnu++17 -Wno-register)
link_flags=("-Wl,--gc-sections")
nvcc_flags=(-UCUDA_ON_CPU)
choose=("$tools/choose")
openmp=-fno-openmp

# Books' makefiles name the toolkit's own headers, which would hide ours. Such a folder is searched last.
comes_last() { [[ -f $1/cuda_runtime.h && -d $1/crt || -f $1/thrust/version.h ]] && preprocess_flags+=(-idirafter "$1"); }
IFS=: read -ra folders <<<"${CPATH-}"
CPATH=
for folder in ${folders[@]+"${folders[@]}"}; do comes_last "$folder" || CPATH+=${CPATH:+:}$folder; done

# Of the toolkit's headers, programs get Thrust's and those that it includes. Without a toolkit they get Debian's.
thrust=$(compgen -G /usr/include/thrust) || true
if toolkit=$(dirname -- "$(realpath -e -- "$(find_nvcc)" 2>/dev/null)")/.. && [[ $toolkit == /* ]]; then
    mkdir "$scratch/nvidia-headers"
    for folder in "$toolkit"/{,targets/*/}include/{cccl/,}{thrust,cuda,nv}; do
        [[ ! -d $folder || -e $scratch/nvidia-headers/${folder##*/} ]] || ln -s "$folder" "$scratch/nvidia-headers/"
    done
    preprocess_flags+=(-isystem "$scratch/nvidia-headers")
    [[ ! -d $scratch/nvidia-headers/thrust ]] || thrust=$scratch/nvidia-headers/thrust
fi

# take OPTION VALUE
take() {
    case $1$2 in
    -lcuda* | -lcublas* | -lcurand* | -lcufft* | -lcusparse* | -lcusolver* | -lculibos | -lnv*) ;; # the runtime stands in
    -[lL]*) link_flags+=("$1$2") ;;
    -I*) comes_last "$2" || { preprocess_flags+=("$1$2") && nvcc_flags+=("$1$2"); } ;;
    -[DU]*) preprocess_flags+=("$1$2") && nvcc_flags+=("$1$2") ;;
    -include*) preprocess_flags+=("$1" "$2") && nvcc_flags+=("$1=$(realpath -m -- "$2")") ;;
    -isystem*) comes_last "$2" || { preprocess_flags+=("$1" "$2") && nvcc_flags+=("-I$2"); } ;;
    -stdc++2?) compile_flags+=("-std=gnu${2#c}") && nvcc_flags+=("-std=$2") ;;
    -std*) nvcc_flags+=("-std=$2") ;; # our headers need C++17
    -Xcompiler-fopenmp) openmp=-fopenmp && nvcc_flags+=("$1=$2") ;;
    esac
}

# Of nvcc's flags, those count that change what a program means. Each has two names, and takes a list with commas.
take_nvcc_flags() {
    local flag option value values
    while (($#)); do
        flag=$1
        shift
        case ${flag%%=*} in
        -D | --define-macro) option=-D ;;
        -U | --undefine-macro) option=-U ;;
        -I | --include-path) option=-I ;;
        -l | --library) option=-l ;;
        -L | --library-path) option=-L ;;
        -include | --pre-include) option=-include ;;
        -isystem | --system-include) option=-isystem ;;
        -std | --std) option=-std ;;
        -Xcompiler | --compiler-options) option=-Xcompiler ;;
        -rdc | --relocatable-device-code | --expt-relaxed-constexpr) nvcc_flags+=("$flag") && option= ;;
        -X* | --*-options) option=-ignored ;;
        -lineinfo | -link | -lib | -lto | -ltoir | -ldir) option= ;;
        -[DUIlL]?*) option=${flag::2} flag=$option=${flag:2} ;;
        *) option= ;;
        esac
        [[ -n $option ]] || continue
        if [[ $flag == *=* ]]; then value=${flag#*=}; else value=${1-} && shift $(($# > 0)); fi
        IFS=, read -ra values <<<"$value"
        for value in ${values[@]+"${values[@]}"}; do take "$option" "$value"; done
    done
}

while (($#)); do
    case $1 in
    --nvcc) take_nvcc_flags "${@:2}" && break ;;
    -[IDUlL] | -include | -isystem) take "$1" "${2-}" && shift ;;
    -[IDUlL]*) take "${1::2}" "${1:2}" ;;
    -arch) choose+=("${2-}") && shift ;;
    -arch=*) choose+=("${1#*=}") ;;
    -Wl,* | *.o | *.a) link_flags+=("$1") ;;
    *) compile_flags+=("$1") ;;
    esac
    shift
done
