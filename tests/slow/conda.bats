#!/usr/bin/env bats
# conda.sh with the real conda-forge, into a throwaway home; and the CMake example with the oldest and newest CMake.
load ../helpers
load ../fixtures/install/machine
load cache

setup() {
    need_program micromamba
    MACHINE=$BATS_TEST_TMPDIR/machine
    STAND_IN=$BATS_TEST_TMPDIR/stand-in
    COURSE=$BATS_TEST_TMPDIR/course
    USER_HOME=$BATS_TEST_TMPDIR/home
    PREFIX=$USER_HOME/.local/share/cuda-course
    BIN=$BATS_TEST_TMPDIR/bin
    mkdir -p "$USER_HOME" "$BIN"
    copy_checkout "$COURSE"
    system fedora 42
    cp -s /usr/bin/* "$BIN" 2>/dev/null || true
    rm -f "$BIN"/{nvcc,nvidia-smi,micromamba,srun}
    # conda.sh fetches micromamba from its makers. Here it finds this machine's copy in their place.
    install -D "$(type -p micromamba)" "$MACHINE/releases/micromamba-linux-$(uname -m | sed s/x86_64/64/)"
    for file in "$MACHINE"/releases/*; do sha256sum <"$file" >"$file.sha256"; done
}

teardown() { rm -rf "$USER_HOME"; } # gigabytes

as_user() {
    env -C "$COURSE" -u CUDA_HOME -u CUDA_PATH -u LIBRARY_PATH -u XDG_DATA_HOME -u XDG_CACHE_HOME -u NVCC -u CCBIN -u ARCH -u LAUNCH \
        PATH="$BIN" HOME="$USER_HOME" COURSE_SYSROOT="$MACHINE" STAND_IN="$STAND_IN" MICROMAMBA_URL="file://$MACHINE/releases" "$@"
}

@test "conda.sh installs an nvcc that make uses, does nothing twice, mends an interruption and leaves no trace" {
    run as_user install/conda.sh --toolkit 12.9 --dry-run
    exits 0
    [[ -z $(ls -A "$USER_HOME") && ! -e $COURSE/config.mk ]]
    mkdir -p "$PREFIX/cuda-12.9/half-unpacked"
    run as_user install/conda.sh --toolkit 12.9 --yes
    exits 1
    says 'this script did not make it'
    touch "$PREFIX/cuda-12.9.from-conda-sh"

    run as_user install/setup.sh --toolkit 12.9 --yes
    exits 0
    says 'CUDA 12.9 compiled a kernel' 'No kernel ran'
    as_user make BACKEND=gpu LESSON=02 all
    grep -q "$PREFIX/cuda-12.9/bin/nvcc" "$COURSE/build/gpu/nvcc"
    run as_user MICROMAMBA_URL=file:///nowhere install/conda.sh </dev/null
    exits 0
    never_says Plan

    as_user install/conda.sh --uninstall --yes
    [[ -z $(find "$USER_HOME" ! -type d) && ! -s $COURSE/config.mk ]]
}

@test "conda.sh chooses by the GPU and the driver, out of what conda-forge has" {
    install "$FIXTURES/nvidia-smi.sh" "$BIN/nvidia-smi"
    driver_runs V100 580.95.05 13.0
    run as_user install/conda.sh --dry-run
    says 'Install CUDA 12.9 '
    driver_runs T4 550.54.15 12.4
    run as_user install/conda.sh --dry-run
    says 'Install CUDA 12.4 '
    run as_user install/conda.sh --toolkit 11.8
    exits 2
    says 'There is no CUDA 11.8 in conda-forge'
}

@test "with no g++ and no make, conda.sh brings its own, and --libraries builds the NVRTC example" {
    rm "$BIN"/{g++*,gcc*,cc,c++,make}
    run as_user install/conda.sh --toolkit 12.9 --libraries --yes
    exits 0
    says 'CUDA 12.9 compiled a kernel'
    as_user PATH="$BIN:$PREFIX/cuda-12.9/bin" make BACKEND=gpu LESSON=02 all
    cuda=$PREFIX/cuda-12.9/targets/$(uname -m | sed s/aarch64/sbsa/)-linux
    [[ -e $cuda/include/cublas_v2.h && -e $cuda/include/cub/cub.cuh ]]
    gcc "$ROOT/docs/examples/nvrtc/vecadd.c" -o "$BATS_TEST_TMPDIR/vecadd" -I"$cuda/include" -L"$cuda/lib" -L"$cuda/lib/stubs" -lcuda -lnvrtc
}

@test "the CMake example builds with CMake 3.17 and with the newest" {
    need_nvcc
    for cmake in cmake=3.17.0 cmake; do
        bin=$(cached "${cmake/=/-}" conda_environment "$cmake")/bin
        for target in sm_80 native; do
            out=$BATS_TEST_TMPDIR/$cmake-$target
            options=(-Werror=dev -DSOURCE="$ROOT/lessons/02_hello/main.cu")
            [[ $target == native ]] || options+=(-DCMAKE_CUDA_ARCHITECTURES=80)
            "$bin/cmake" -S "$ROOT/docs/examples/cmake" -B "$out" "${options[@]}"
            run "$bin/cmake" --build "$out" --verbose
            exits 0
            says "$target"
            "$out/mine" --list
        done
    done
}
