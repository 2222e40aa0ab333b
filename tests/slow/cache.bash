# shellcheck shell=bash
# The real parts that the slow tests download. Each is made once and kept in SLOW_CACHE, which is safe to delete.
SLOW_CACHE=${SLOW_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cuda-course-tests}

# cached NAME COMMAND...: prints the folder NAME, which "COMMAND... FOLDER" fills if no earlier run finished it.
cached() {
    local folder=$SLOW_CACHE/$1
    shift
    mkdir -p "$SLOW_CACHE"
    (
        flock 9
        # A download can fail once for no reason of ours.
        for _ in 1 2 3; do
            [[ -e $folder.complete && -d $folder ]] && exit 0
            rm -rf --one-file-system "$folder" "$folder.complete"
            "$@" "$folder" &>"$folder.log" 9>&- && touch "$folder.complete" && exit 0
        done
        tail -n 20 "$folder.log" >&2
        exit 1
    ) 9>"$folder.lock" && echo "$folder"
}

# conda_environment PACKAGE... FOLDER
conda_environment() {
    micromamba create --quiet --yes --root-prefix "$SLOW_CACHE/mamba" --override-channels --channel conda-forge \
        --prefix "${*: -1}" "${@:1:$#-1}"
}

# The Debian mirror that this machine's apt uses.
debian_mirror() {
    local mirror
    # shellcheck disable=SC2016  # apt expands $(REPO_URI)
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Component: main' | head -n 1)
    echo "${mirror:-http://deb.debian.org/debian}"
}

# download_debs FOLDER PACKAGE...: fetches from Debian 12, non-free included, without touching the system's apt.
download_debs() {
    local folder=$1
    shift
    local options=(-qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o Acquire::Retries=3)
    mkdir -p "$folder/lists/partial"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) bookworm main non-free" \
        >"$folder/sources.list"
    apt-get "${options[@]}" update && (cd "$folder" && apt-get "${options[@]}" download "$@")
}

# conda-forge starts at CUDA 12.0, so 11.8 is Debian's, unpacked and told where its own files are.
unpack_cuda_11() {
    local usr=$1/usr debs=$1/debs
    local bin=$usr/lib/nvidia-cuda-toolkit/bin
    download_debs "$debs" nvidia-cuda-toolkit nvidia-cuda-dev || return
    dpkg-deb --extract "$debs"/nvidia-cuda-toolkit_*.deb "$1" || return
    dpkg-deb --fsys-tarfile "$debs"/nvidia-cuda-dev_*.deb |
        tar -x -C "$1" --wildcards './usr/include/*' '*/libcudart_static.a' '*/libcudadevrt.a' || return
    rm -r "$debs" "$bin/nvcc.profile" || return
    cat >"$bin/nvcc.profile" <<EOF
NVVMIR_LIBRARY_DIR = $bin/../libdevice
PATH += $bin:$usr/bin:
INCLUDES += -I$usr/include
LIBRARIES =+ -L$usr/lib/$(gcc -dumpmachine)
EOF
}

# toolkit_nvcc VERSION: prints the path of that toolkit's nvcc. "newest" is the newest on conda-forge.
toolkit_nvcc() {
    local folder
    case $1 in
    11.8) folder=$(cached cuda-11.8 unpack_cuda_11) && folder+=/usr/lib/nvidia-cuda-toolkit ;;
    newest) folder=$(cached cuda-newest conda_environment cuda-nvcc-impl) ;;
    *) folder=$(cached "cuda-$1" conda_environment cuda-nvcc-impl "cuda-version=$1") ;;
    esac && echo "$folder/bin/nvcc"
}

# debian_root SUITE: prints the folder of a minimal Debian system with a compiler.
debian_root() {
    cached "debian-$1" bootstrap "$1"
}

bootstrap() {
    unshare --mount debootstrap --variant=minbase --include=sudo,g++,make,gpg "$1" "$2" "$(debian_mirror)"
}

# unpacked NAME PACKAGE...: prints a folder with the files of packages that are better not installed.
unpacked() { cached "$1" unpack_debs "${@:2}"; }

# unpack_debs PACKAGE... FOLDER
unpack_debs() {
    local folder=${*: -1} deb
    download_debs "$folder/debs" "${@:1:$#-1}" || return
    for deb in "$folder"/debs/*.deb; do dpkg-deb --extract "$deb" "$folder" || return; done
    rm -r "$folder/debs"
}

# has_machine_code PROGRAM ARCH: for programs built by CUDA 12.9 or older.
has_machine_code() {
    local tools
    tools=$(cached cuobjdump-12.9 conda_environment cuda-cuobjdump cuda-version=12.9)
    [[ $("$tools/bin/cuobjdump" --list-elf "$1") == *".$2.cubin"* ]]
}
