#!/usr/bin/env bats
# The installers' options, choices and refusals, on made-up machines. tests/slow runs them for real.
# shellcheck disable=SC2016  # single quotes hold code for other shells
load helpers
load fixtures/install/sandbox

setup_file() { prepare_sandbox; }
setup() { new_sandbox; }

INSTALLERS=(setup ubuntu wsl aws das conda)

@test "every installer explains the shared options" {
    for name in "${INSTALLERS[@]}"; do
        run on_machine "install/$name.sh" --help
        exits 0
        says "Usage: install/$name.sh" --dry-run --yes '--toolkit X.Y' --uninstall
        never_says shellcheck
    done
}

@test "bad usage is status 2, on stderr, before anything else" {
    for arguments in --bogus stray --toolkit '--toolkit 12' '--toolkit=' '--toolkit 12.9;id' '--toolkit 12.09'; do
        for name in ubuntu das conda; do
            # shellcheck disable=SC2086
            run --separate-stderr on_machine "install/$name.sh" $arguments
            exits 2
            # shellcheck disable=SC2154  # bats sets it
            [[ -z $output && $stderr == *"install/$name.sh: "* ]]
        done
    done
}

@test "setup.sh picks the script from the machine's files, and passes the options on" {
    for name in ubuntu wsl aws das conda; do
        rm "$CHECKOUT/install/$name.sh"
        program chosen "echo \"ran $name \$*\""
        mv "$BIN/chosen" "$CHECKOUT/install/$name.sh"
    done
    picks() {
        run on_machine "${@:2}" install/setup.sh --toolkit 12.9
        says "ran $1 --toolkit 12.9"
    }
    picks ubuntu
    picks wsl WSL_DISTRO_NAME=Custom
    put /sys/class/dmi/id/bios_version 4.11.amazon
    picks aws
    kernel 6.6.87.2-microsoft-standard-WSL2
    picks wsl
    put /.dockerenv
    picks aws
    system fedora 42
    picks conda
    put /proc/sys/kernel/hostname fs0.das6.cs.vu.nl
    picks das
    program uname 'echo MINGW64_NT-10.0'
    run on_machine install/setup.sh
    says 'wsl --install'
}

# best GPU_ARCHS DRIVER_CUDA GLIBC EXPECTED
best() {
    local choice
    choice=$(with_library "GPU_ARCHS='$1' DRIVER_CUDA=$2 GLIBC=$3; rank_toolkits 11.8 12.0 12.4 12.6 12.8 12.9 13.0 13.2 13.10 | sed -n 1p")
    [[ $choice == "$4" ]] || { echo "got '$choice'" && false; }
}

@test "the toolkit follows from the GPU, the driver and the C library together" {
    best 75 13.0 2.39 13.0
    best 75 13.10 2.39 13.10
    best 70 13.0 2.39 12.9
    best '61 86' 13.0 2.39 12.9
    best 35 11.4 2.35 11.8
    best 86 12.2 2.39 12.0
    best 120 12.8 2.39 12.8
    best 75 13.0 2.43 13.2
    best 61 13.0 2.41 ''
    best 120 12.4 2.39 12.8
    best 86 10.2 2.31 ''
}

@test "a toolkit that cannot work, or is not on offer, is refused with those that can" {
    choose='GPU_ARCHS=70 DRIVER_CUDA=13.0; shortlist_toolkits here advice 12.6 12.9 13.0'
    run with_library "OPTION[toolkit]=13.0; $choose"
    exits 2
    says 'cannot build for sm_70' 'These will: 12.9 12.6'
    run with_library "OPTION[toolkit]=12.7; $choose"
    exits 2
    says 'no CUDA 12.7' '12.6 12.9 13.0'
}

@test "a card's generation is known before any driver" {
    run with_library "for id in ${PCI_ID[*]}; do generation_of 0x\$id; done"
    [[ $(cut -d ' ' -f 1 <<<"$output" | xargs) == "$(for name in "${!PCI_ID[@]}"; do echo "${CAPABILITY[$name]/./}"; done | xargs)" ]]
}

@test "old and new nvidia-smi banners are both read" {
    working_gpu H100 620.70.06 13.5
    run with_library 'survey_gpu; echo "$GPU_ARCHS $DRIVER_VERSION $DRIVER_CUDA $DRIVER_STATE"'
    [[ $output == '90 620.70.06 13.5 working' ]]
    rm -r "$MACHINE/sys"
    working_gpu TitanX 455.23.05 11.1
    run with_library 'survey_gpu; echo "$GPU_ARCHS $DRIVER_VERSION $DRIVER_CUDA $DRIVER_STATE"'
    [[ $output == '52 455.23.05 11.1 working' ]]
}

@test "a plan runs only after a yes, and never in a dry run" {
    steps='plan "Make it" touch "$HOME/it'\''s \$made"; carry_out_plan'
    for answer in n '' yep; do
        run with_library "$steps" <<<"$answer"
        exits 1
        says '1. Make it' 'Nothing in this plan was done'
    done
    run with_library "$steps" </dev/null
    exits 1
    run with_library "OPTION=([dry-run]=yes [yes]=yes); $steps"
    exits 0
    [[ -z $(ls -A "$BATS_TEST_TMPDIR/home") ]]
    run with_library "$steps" <<<Y
    [[ -e "$BATS_TEST_TMPDIR/home/it's \$made" ]]
}

@test "a step that fails ends the plan, and is named" {
    run with_library 'OPTION[yes]=yes; half() { false; echo went on; }; plan First half; plan Second echo second ran; carry_out_plan'
    exits 1
    says 'Stopped at: First'
    never_says 'went on' 'second ran'
}

@test "config.mk keeps every line of the user's, which wins, through writing and removal" {
    printf '%s\n' '# mine' 'ARCH = sm_86' '' 'ARGS = --size $$x' '# From install/das.sh (1). not really' 'CCBIN = g++-11' >"$BATS_TEST_TMPDIR/mine"
    ln -s "$BATS_TEST_TMPDIR/mine" "$CHECKOUT/config.mk"
    before=$(<"$CHECKOUT/config.mk")
    with_library 'write_config NVCC=/old ARCH=sm_52' das.sh
    run with_library 'write_config "NVCC=/a b/\$c#d/nvcc" ARCH=sm_52; note_overrides ARCH=sm_52; echo "<$NVCC>"' das.sh
    says '</a b/$c#d/nvcc>' "sets ARCH to 'sm_86'"
    [[ $(grep -c ^NVCC "$CHECKOUT/config.mk") == 1 ]]
    with_library write_config das.sh
    [[ -L $CHECKOUT/config.mk && $(<"$CHECKOUT/config.mk") == "$before" ]]
}

@test "a line that the user has edited, or another script wrote, survives --uninstall" {
    with_library 'write_config NVCC=/conda/nvcc' conda.sh
    with_library 'write_config ARCH=sm_52 "LAUNCH=srun -t 15"' das.sh
    sed -i 's/-t 15/-t 5/' "$CHECKOUT/config.mk"
    run on_machine install/das.sh --uninstall --yes
    exits 0
    [[ $(grep -v '^#' "$CHECKOUT/config.mk") == $'LAUNCH = srun -t 5\nNVCC = /conda/nvcc' ]]
}

@test "a config.mk that a Windows editor has saved means the same, and a script still knows its lines" {
    echo 'CCBIN = g++-11 # mine' >"$CHECKOUT/config.mk"
    with_library 'write_config ARCH=sm_52' das.sh
    sed -i '1s/^/\xef\xbb\xbf/; s/$/ \r/' "$CHECKOUT/config.mk"
    run with_library 'write_config ARCH=sm_86; note_overrides ARCH=sm_86 CCBIN=g++-11; echo "<$ARCH><$CCBIN>"' das.sh
    [[ $output == '<sm_86><g++-11>' ]]
}

@test "only NVIDIA's entries are commented out, in both of apt's formats" {
    put /old.list 'deb http://deb.example/debian stable main # not /compute/cuda/repos/' \
        'deb https://nvidia.example/compute/cuda/repos/ubuntu2004/x86_64/ /' 'deb file:///var/cuda-repo-11-4-local /' \
        'deb [signed-by=/k.gpg] file:///var/cuda-repo-12-4-local /'
    put /old.sources 'Types: deb' 'URIs: http://deb.example/debian' '' 'Types: deb' 'URIs: https://nvidia.example/compute/cuda/repos/x/y' 'Suites: /'
    run with_library 'without_old_sources "$SYSROOT/old.list" | cut -c 1; without_old_sources "$SYSROOT/old.sources" | cut -c 1'
    [[ $(tr '\n' ' ' <<<"$output") == 'd # # d T U  # # # ' ]]
}

@test "a machine that is ready needs no network and no root, and runs a kernel" {
    working_gpu T4 595.58.03 13.2
    ec2 g4dn.xlarge
    toolkit 13.2
    ln -s "$MACHINE/usr/local/cuda-13.2/bin/nvcc" "$BIN/nvcc"
    before=$(snapshot)
    run on_machine install/setup.sh </dev/null
    exits 0
    says 'driver is left as it is' 'Nothing to install' 'a kernel ran on T4' 'billed'
    [[ $(snapshot) == "$before" ]]
    system fedora 42
    run on_machine install/setup.sh </dev/null
    exits 0
    says 'Nothing to install' 'a kernel ran on T4'
}

@test "--driver-only succeeds without a toolkit, and says where to get one" {
    working_gpu T4 595.58.03 13.2
    run on_machine install/ubuntu.sh --driver-only </dev/null
    exits 0
    says 'driver works' 'install/conda.sh'
}

@test "each script refuses a machine that is not its own, or that it cannot serve" {
    refuses() {
        run on_machine "install/$1.sh" --yes
        exits "$2"
        says "$3"
    }
    refuses wsl 1 'This is not WSL'
    refuses aws 1 'not an EC2 instance'
    refuses das 1 'no srun here'
    ec2 g4ad.xlarge
    refuses aws 3 'has no NVIDIA GPU'
    card K20
    refuses ubuntu 3 'too old'
    card L4
    ec2 g6f.large
    refuses aws 3 'GRID driver'
    kernel 4.4.0-19041-Microsoft
    refuses wsl 3 'wsl --set-version'
    kernel 6.6.87.2-microsoft-standard-WSL2
    refuses wsl 3 'Windows has no NVIDIA driver'
    refuses ubuntu 1 install/wsl.sh
    system rocky 8.10
    refuses ubuntu 1 install/conda.sh
}

@test "a full disk, or a repository without TLS, stops it before any download" {
    working_gpu T4 580.95.05 13.0
    run on_machine CUDA_REPO_URL=ftp://127.0.0.1/repos install/ubuntu.sh --yes
    exits 2
    says 'must start with https://'
    program df 'printf "header\nroot 9 9 102400 9%% /\n"'
    run on_machine install/ubuntu.sh --yes
    exits 1
    says 'Not enough disk space' '100 MB free'
}

@test "conda.sh never runs a micromamba that fails its checksum" {
    need_program curl
    name=micromamba-linux-$(uname -m | sed s/x86_64/64/)
    put "/$name" '#!/usr/bin/env bash' 'touch "$HOME/ran"'
    put "/$name.sha256" "$(sha256sum </dev/null)"
    run on_machine "MICROMAMBA_URL=file://$MACHINE" install/conda.sh --yes
    exits 1
    says 'does not match its checksum'
    [[ -z $(ls -A "$BATS_TEST_TMPDIR/home") ]]
}

@test "conda.sh --uninstall deletes only the folders that it made" {
    put /prefix/cuda-12.9/bin/nvcc
    put /prefix/cuda-12.9.from-conda-sh
    put /prefix/cuda-12.4/bin/nvcc
    run on_machine install/conda.sh --uninstall --yes --prefix "$MACHINE/prefix"
    exits 0
    [[ $(ls -A "$MACHINE/prefix") == cuda-12.4 ]]
}

# nodes LINE...: what sinfo says.
nodes() {
    printf '%s\n' "$@" >"$STAND_IN/nodes"
    program sinfo 'cat "$STAND_IN/nodes"'
    program srun 'touch "$STAND_IN/submitted"'
}

@test "das.sh asks for a GPU by what the site calls it, within the time limit" {
    asks_for() {
        run on_machine install/das.sh --dry-run "${@:2}"
        says "srun -N 1 $1"$'\n'
    }
    nodes 'n1|cpunode|(null)|idle|defq*|infinite' 'n2|gpunode,K20|gpu:1|idle|defq*|infinite' \
        'n3|gpunode,GTX980|gpu:1|idle|defq*|infinite' 'n4|gpunode,TitanX|gpu:1|idle|defq*|infinite' \
        'n5|gpunode,RTX2080Ti|gpu:1|drain|defq*|infinite'
    asks_for '-C TitanX --gres=gpu:1 -t 15'
    asks_for '-C GTX980 --gres=gpu:1 -t 15 -A lab' --constraint GTX980 --account lab
    run on_machine install/das.sh --constraint RTX2080Ti
    exits 3
    nodes 'n1|gpunode,A6000|gpu:1|alloc|defq*|infinite' 'n2|avx512,gpunode,A4000|gpu:A4000:1(S:0)|idle|defq*|infinite'
    asks_for '-C A4000 --gres=gpu:1 -t 15'
    nodes 'n1|(null)|gpu:a100:4(S:0-1)|mix|gpu|10:00' 'n2|(null)|(null)|idle|cpu*|1-00:00:00'
    asks_for '--gres=gpu:a100:1 -t 10 -p gpu'
    [[ ! -e $STAND_IN/submitted && ! -e $CHECKOUT/config.mk ]]
}

@test "the job array has a task for each lesson, and array.sh leaves out the numbers that have none" {
    tasks=" $(sed -n 's/^#SBATCH --array=//p' "$ROOT/install/lessons.sbatch" | tr , '\n' |
        awk -F - '{ for (n = $1; n <= $NF; n++) printf "%02d ", n }')"
    for folder in "$ROOT"/lessons/[0-9]*; do
        name=${folder##*/}
        [[ $tasks == *" ${name%%_*} "* ]]
    done
    rm -r "$CHECKOUT"/lessons/[0-9]*
    for lesson in 01_a 09_b 13_c; do install -D /dev/null "$CHECKOUT/lessons/$lesson/main.cu"; done
    echo 'LAUNCH = srun -N 1' >"$CHECKOUT/config.mk"
    run on_machine install/array.sh --dry-run
    exits 0
    says '--array=1,9,13 '
    run on_machine install/array.sh --dry-run --lessons 9,10
    exits 2
    says 'no lesson 10'
}

@test "array.sh gathers one header, and names a lesson that failed or was cut off" {
    results=$CHECKOUT/build/cluster/7
    mkdir -p "$results"
    for lesson in 02_hello 03_malloc 04_memcpy; do printf '%s\n' header "$lesson" >"$results/$lesson.csv"; done
    echo '0 node1' >"$results/02_hello.status"
    echo '1 node2' >"$results/03_malloc.status"
    run on_machine install/array.sh --gather 7 --lessons 2,03,4
    exits 1
    says 'ok, on node1' 'FAILED on node2' '04_memcpy          DID NOT FINISH'
    [[ $(xargs <"$results/results.csv") == 'header 02_hello 03_malloc' ]]
}
