#!/usr/bin/env bats
# The toolchain lookup, against a stand-in nvcc whose "programs" report made-up GPUs.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir 'my cuda'
    export NVCC="$PWD/my cuda/nvcc" RELEASE=12.4 TARGETS='50 52 75 80 86 90' GPUS=sm_86 COURSE_SYSROOT=$PWD/machine
    unset ARCH LAUNCH CCBIN
    cat >"$NVCC" <<'END'
#!/usr/bin/env bash
case $* in
--version) echo "Cuda compilation tools, release $RELEASE, V$RELEASE.1" ;;
--list-gpu-arch) printf 'compute_%s\n' $TARGETS ;;
*probe.cu*)
    [[ -z ${ACCEPTS:-} || $* == *"-ccbin $ACCEPTS "* ]] || { echo 'error: #error -- unsupported GNU version!' && exit 1; }
    printf '#!/bin/sh\n[ "$GPUS" ] || { echo the driver is too old >&2; exit 3; }\nprintf "%%s\\n" $GPUS\n' >"${*: -1}"
    chmod +x "${*: -1}" ;;
*) echo "$*" ;;
esac
END
    chmod +x "$NVCC"
}

survey() { "$ROOT/common/toolchain.sh" out; }
flags() { survey >/dev/null && out/nvcc | sed 's/-Wno-deprecated-gpu-targets *//'; }

@test "the build targets each kind of GPU present, once" {
    [ "$(survey)" = gpu ]
    [ "$(GPUS='sm_86 sm_75 sm_86' flags)" = '-gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=sm_86' ]
}

@test "ARCH overrides the GPU present" { [ "$(ARCH=sm_52 flags)" = -gencode=arch=compute_52,code=sm_52 ]; }

@test "Hopper gets the target with wgmma, from CUDA 12 on" {
    [ "$(GPUS=sm_90 flags)" = -gencode=arch=compute_90a,code=sm_90a ]
    [ "$(GPUS=sm_90 RELEASE=11.8 flags)" = -gencode=arch=compute_90,code=sm_90 ]
}

@test "a GPU newer than the toolkit gets PTX" { [ "$(GPUS=sm_120 flags)" = -gencode=arch=compute_90,code=compute_90 ]; }

@test "a GPU older than the toolkit is explained" {
    [ "$(GPUS=sm_70 RELEASE=13.0 TARGETS='75 80' survey)" = none ]
    grep 'CUDA 13.0 cannot build for sm_70.*12\.9' out/no-gpu.txt
}

@test "with no GPU it can still build, and a card that is present gets a banner with the cause" {
    [ "$(GPUS='' survey)" = nvcc ]
    run -1 grep 'HAS AN NVIDIA GPU' out/no-gpu.txt
    card=machine/sys/bus/pci/devices/0000:01:00.0
    mkdir -p $card
    echo 0x10de >$card/vendor
    echo 0x030000 >$card/class
    GPUS='' survey
    [[ $(<out/no-gpu.txt) == *"HAS AN NVIDIA GPU"*"the driver is too old"*"make doctor"* ]]
}

@test "with no card the brief reason is one line, and names the toolkit's fault if the card is elsewhere" {
    NVCC=/no/nvcc survey
    [[ $(wc -l <out/no-gpu-brief.txt) == 1 && $(<out/no-gpu-brief.txt) == *'no NVIDIA card'* ]]
    ACCEPTS=none LAUNCH=srun survey
    [[ $(wc -l <out/no-gpu-brief.txt) == 1 && $(<out/no-gpu-brief.txt) == *'unsupported GNU version'*'cannot compile'* ]]
}

@test "with LAUNCH set, this machine needs no GPU" { [ "$(GPUS='' LAUNCH=srun survey)" = gpu ]; }

@test "a host compiler that is too new gives way to an older one" {
    mkdir bin
    touch bin/g++-{9,98,99}
    chmod +x bin/*
    [[ $(PATH=$PWD/bin:$PATH ACCEPTS=g++-98 flags) == '-ccbin g++-98 '* ]]
}

@test "a missing NVCC is never replaced by another" {
    [ "$(NVCC=/no/nvcc survey)" = none ]
    grep /no/nvcc out/no-gpu.txt
}

@test "the nvcc script keeps its date until the flags change" {
    survey
    touch -d 2001-01-01 out/nvcc
    touch -d 2002-01-01 later
    survey
    [ out/nvcc -ot later ]
    ARCH=sm_75 survey
    [ out/nvcc -nt later ]
}
