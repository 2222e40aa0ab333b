# shellcheck shell=bash
# Which files a program is made of. Both back ends source this.

say_utf16() { echo "$1:1: error: this file is saved as UTF-16. Save it as UTF-8." >&2; }

# Some books #include one .cu file in another. Compiling that by itself too would define everything twice.
is_included() { grep -qF -e "\"${1##*/}\"" -e "<${1##*/}>" < <(grep -hsE '^\s*#\s*include' "${@:2}"); }

# find_sources FILE: sets `sources` to that one file, to a folder's .cu, .cpp and .c, or to the several that FILE names.
# Returns 2 on bad usage, and 1 for a file that no compiler could read.
find_sources() {
    local file found=()
    sources=()
    if [[ -d $1 ]]; then
        for file in "${1%/}"/*.{cu,cpp,cc,cxx,c}; do [[ ! -f $file ]] || found+=("$file"); done
        ((${#found[@]})) || { echo "$1 holds no .cu, .cpp or .c file." >&2 && return 2; }
    elif [[ -e $1 || $1 != *[![:space:]]*[[:space:]]* ]]; then
        found=("$1")
    else
        read -ra found <<<"$1"
    fi
    for file in "${found[@]}"; do
        [[ $file != -* ]] || file=./$file
        [[ -f $file && -r $file ]] || { echo "Cannot read $file. Give the path of a .cu file." >&2 && return 2; }
        if ((${#found[@]} > 1)) && [[ ! $file =~ \.(cu|cpp|cc|cxx|c)$ ]]; then
            echo "$file is no .cu, .cpp or .c file. A header needs only its #include." >&2 && return 2
        fi
        [[ ! $(od -An -N2 -tx1 <"$file") =~ 'ff fe'|'fe ff'|00 ]] || { say_utf16 "$file" && return 1; }
        [[ -d $1 ]] && is_included "$file" "${found[@]}" "$1"/*.{h,cuh,hpp} || sources+=("$file")
    done
}

# A file that stands alone is CUDA, whatever its name.
is_cuda() { [[ ${#sources[@]} == 1 || $1 == *.cu ]]; }
