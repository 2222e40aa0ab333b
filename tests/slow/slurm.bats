#!/usr/bin/env bats
# das.sh, the doctor and the job array on a real Slurm, with Environment Modules and with Lmod, as an ordinary user.
# The GPUs and their driver are stand-ins. Each `login` is a new one, with no module loaded.
# shellcheck disable=SC2016  # single quotes hold code for the cluster
load ../helpers
load ../fixtures/install/machine
load cache

setup() {
    ((EUID == 0)) || skip 'needs root'
    MACHINE=$BATS_TEST_TMPDIR/work
    COURSE=$MACHINE/course
    MODULE_SYSTEM=modules
    # Installing these would start their services.
    SLURM=$(unpacked slurm munge slurm-client slurm-wlm-basic-plugins slurmctld slurmd)
    mkdir -p "$MACHINE"/{home,driver}
    copy_checkout "$COURSE"
    build_stand_in_libcuda "$MACHINE/driver/libcuda.so.1"
    STAND_IN=$MACHINE/node001 driver_runs TitanX 580.95.05 13.0
    STAND_IN=$MACHINE/node002 driver_runs A4000 550.54.15 12.4
    put /modules/prun/default '#%Module' 'prepend-path PATH /mnt/slurm-bin' 'setenv SLURM_CONF /mnt/slurm/slurm.conf'
    put /modules/cuda12.9/blas/12.9 '#%Module'
}

login() {
    chown -R nobody "$MACHINE"
    "$BATS_TEST_DIRNAME/enter-cluster.sh" "$MACHINE" "$SLOW_CACHE" "$SLURM" "$MODULE_SYSTEM" "$1"
}

# cuda_module VERSION FOLDER
cuda_module() { put "/modules/cuda$1/toolkit/$1" '#%Module' "prepend-path PATH $2/bin"; }

stand_in_modules() {
    local version
    for version; do
        stand_in_toolkit "$MACHINE/apps/$version" "$version"
        cuda_module "$version" "/mnt/work/apps/$version"
    done
}

setting() { sed -n "s/^$1 = //p" "$COURSE/config.mk"; }

sets_up_and_runs_in_a_later_login() {
    stand_in_modules 11.1 12.3 12.9 13.0
    echo 'ARGS = --size 1K' >"$COURSE/config.mk"
    run login 'install/das.sh --dry-run && echo n | install/das.sh'
    exits 1
    says 'module cuda12.9/toolkit/12.9' 'Nothing in this plan was done'
    [[ ! -s $MACHINE/jobs.log && $(<"$COURSE/config.mk") == 'ARGS = --size 1K' ]]

    run login 'echo y | install/das.sh'
    exits 0
    says 'a kernel ran on TitanX'
    [[ $(setting NVCC) == /mnt/work/apps/12.9/bin/nvcc && $(setting ARCH) == sm_52 ]]
    [[ $(setting LAUNCH) == *'srun -N 1 -C TitanX --gres=gpu:1 -t 15' ]]

    run login 'make -s all && make -s run LESSON=05 && install/das.sh --yes --constraint A4000'
    exits 0
    says 'ran: TitanX' 'a kernel ran on A4000'
    grep -x '# CUDA 12.9 for sm_52' "$COURSE/build/gpu/05_vecadd"
    [[ $(setting NVCC) == /mnt/work/apps/12.3/bin/nvcc && $(setting ARCH) == sm_86 ]]

    login 'install/das.sh --uninstall --yes'
    [[ $(<"$COURSE/config.mk") == 'ARGS = --size 1K' ]]
}

@test "Environment Modules: das.sh picks a module for the node's GPU and driver, and make works in a later login" {
    sets_up_and_runs_in_a_later_login
}

@test "Lmod: das.sh picks a module for the node's GPU and driver, and make works in a later login" {
    MODULE_SYSTEM=$(unpacked lmod lmod) # it conflicts with Environment Modules
    sets_up_and_runs_in_a_later_login
}

@test "with real toolkits, a TitanX gets real sm_52 code, which starts on its node" {
    for version in 12.9 13.0; do
        toolkit_nvcc "$version"
        cuda_module "$version" "/mnt/cache/cuda-$version"
    done
    # The real runtime cannot use the stand-in driver, so the last step must own up to failing.
    run login 'install/das.sh --yes'
    exits 1
    says 'CUDA 12.9, from module' 'built a kernel for sm_52' 'FAIL  launch'
    rm "$MACHINE/jobs.log"
    run login 'make all LESSON=05 && make run LESSON=05; sleep 1'
    says 'make doctor'
    has_machine_code "$COURSE/build/gpu/05_vecadd" sm_52
    grep 'Name=05_vecadd .*TimeLimit=15 .*NodeList=node001' "$MACHINE/jobs.log"
}

@test "when no module suits the GPU, das.sh says why and how to get one, and writes nothing" {
    stand_in_modules 11.1 13.0
    run login 'install/das.sh --yes'
    exits 1
    says 'CUDA 13.0: it cannot build for sm_52' 'install/conda.sh --toolkit 12.9'
    [[ ! -e $COURSE/config.mk ]]
}

@test "an old cluster gets its old module, with a newer g++ from a module" {
    stand_in_modules 10.1 11.1
    STAND_IN=$MACHINE/node001 driver_runs TitanX 455.23.05 11.1
    put /apps/gcc/bin/g++ '#!/bin/sh' 'echo 9.3.0'
    chmod +x "$MACHINE/apps/gcc/bin/g++"
    put /modules/gcc/9.3.0 '#%Module' 'prepend-path PATH /mnt/work/apps/gcc/bin'
    run login 'install/das.sh --yes'
    exits 0
    says 'some may not build with 11.1'
    [[ $(setting CCBIN) == /mnt/work/apps/gcc/bin/g++ ]]
}

@test "busy nodes end the wait, and a job without --gres is told so" {
    stand_in_modules 12.9
    run login 'export SLURM_CONF=/mnt/slurm/slurm.conf PATH=$PATH:/mnt/slurm-bin
        srun -C A4000 install/doctor.sh
        install/doctor.sh
        sbatch -C TitanX --gres=gpu:1 -o /dev/null --wrap "sleep 100"
        until [[ $(squeue -h -o %t) == R ]]; do sleep 0.2; done
        install/das.sh --yes --constraint TitanX --wait 2 || { status=$?; sleep 1; echo "$(squeue -h -t pending | wc -l) left waiting"; exit $status; }'
    exits 1
    says 'srun --gres=gpu:1' 'login node' 'The job did not run' 'longer --wait' '0 left waiting'
}

@test "the job array runs lessons on several nodes and gathers their CSV, and a failure is named" {
    stand_in_modules 12.3
    # The stand-in nvcc's programs hand over to these: the real lessons, on the CPU.
    make -s -C "$COURSE" BACKEND=cpu LESSON='01 05 06' all
    for node in node001 node002; do ln -s ../course/build/cpu "$MACHINE/$node/lessons"; done
    printf '%s\n' 'NVCC = /mnt/work/apps/12.3/bin/nvcc' 'ARCH = sm_52' \
        'LAUNCH = env SLURM_CONF=/mnt/slurm/slurm.conf /mnt/slurm-bin/srun -N 1 --gres=gpu:1 -t 15' >"$COURSE/config.mk"
    run login 'install/array.sh --lessons 1,5,6 --size 1000'
    exits 0
    says 'on node001' 'on node002'
    results=("$COURSE"/build/cluster/*/results.csv)
    [[ $(cut -d , -f 1 "${results[0]}" | uniq | xargs) == 'lesson 05_vecadd 06_dot' ]]
    grep -q '^05_vecadd,.*,1000,.*,ok,' "${results[0]}"
    [[ $(head -n 1 "$COURSE"/build/cluster/*/devices.csv) == device,property,value ]]
    rm -r "$COURSE/build/cluster"
    run login 'install/array.sh --lessons 5 --size lots'
    exits 1
    says '05_vecadd          FAILED' 'with status 2'
}

@test "the guide's steps by hand run a lesson on a TitanX" {
    stand_in_modules 12.3
    run login "source /etc/profile.d/modules.sh; set -e; $(steps_by_hand das)"
    exits 0
    says 'ran: TitanX'
}
