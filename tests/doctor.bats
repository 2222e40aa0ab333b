#!/usr/bin/env bats
# The doctor, on made-up machines with one fault each, and on the real GPU where there is one.
# shellcheck disable=SC2016  # single quotes hold code for other shells
load helpers
load fixtures/install/sandbox

setup_file() { prepare_sandbox; }
setup() { new_sandbox; }

healthy() {
    working_gpu T4 580.95.05 13.0
    toolkit 13.0
}

# diagnosis STEP CAUSE FIX [NAME=VALUE...]: that step is the first to fail, and the one cause and its fix hold those words.
diagnosis() {
    run on_machine "${@:4}" install/doctor.sh
    ((status == 1 || status == 3)) || exits 1
    [[ $(grep -m 1 ^FAIL <<<"$output") == "FAIL  $1 "* ]]
    [[ $(grep -c ^Cause: <<<"$output") == 1 ]]
    [[ $(grep ^Cause: <<<"$output") == *"$2"* ]]
    FIX=${lines[-1]}
    [[ $FIX == *"$3"* ]]
    never_says 'All is well'
}

pasting_the_fix_cures_it() {
    run on_machine "$@" bash -c "$FIX"$'\n''install/doctor.sh'
    exits 0
}

installed_but_not_loaded() {
    card "${1:-T4}"
    package "nvidia-dkms-${2:-580}" "${2:-580}.95.05-0ubuntu1"
    install "$FIXTURES/nvidia-smi.sh" "$BIN/nvidia-smi"
    put /lib/modules/6.8.0-50-generic/updates/dkms/nvidia.ko.zst
}

@test "on the real GPU, a kernel runs" {
    need_gpu
    run "$ROOT/install/doctor.sh"
    exits 0
    says 'a kernel ran on' 'libcuda.so.1'
    never_says FAIL
}

@test "the real nvcc builds the kernel, and with every GPU hidden the doctor fails" {
    need_nvcc
    run env CUDA_VISIBLE_DEVICES= "$BATS_FILE_TMPDIR/checkout/install/doctor.sh"
    ((status != 0))
    says 'ok    compile' 'Cause: '
    never_says 'a kernel ran'
}

@test "a healthy machine passes all eight steps, through make too, and nothing changes" {
    healthy
    before=$(snapshot)
    run on_machine make doctor
    exits 0
    [[ $(grep -c '^ok ' <<<"$output") == 8 ]]
    says 'T4, sm_75' 'built a kernel for sm_75' 'a kernel ran on T4' "export PATH=$MACHINE/usr/local/cuda-13.0/bin:"
    [[ $(snapshot) == "$before" ]]
}

@test "a GPU that works passes without a PCI entry or nvidia-smi, as in a sandbox" {
    healthy
    rm -r "$MACHINE/sys" "$MACHINE/proc/driver" "$BIN/nvidia-smi"
    run on_machine install/doctor.sh
    exits 0
}

@test "no card is status 3, with advice that suits the machine" {
    toolkit 13.0
    pci_device amd 1002 73bf 030000
    diagnosis card 'no NVIDIA card' 'BACKEND=cpu'
    exits 3
    diagnosis card 'Change runtime type' 'make doctor' COLAB_RELEASE_TAG=1
    ec2 t3.micro
    diagnosis card '(t3.micro) has no NVIDIA GPU' 'BACKEND=cpu'
}

@test "no driver is told from an old one, and is named before the missing toolkit" {
    card T4
    diagnosis driver 'No NVIDIA driver is installed' install/setup.sh
    exits 1
    working_gpu T4 535.183.01 12.2
    toolkit 13.0
    diagnosis toolkits 'needs a newer driver: this one stops at CUDA 12.2' install/setup.sh
}

@test "nouveau is named, whether or not the driver is installed" {
    card T4
    put /proc/modules 'nouveau 2433024 1 - Live'
    diagnosis driver nouveau install/setup.sh
    installed_but_not_loaded
    diagnosis driver 'nouveau holds the GPU' 'blacklist nouveau'
    put /lib/modprobe.d/nvidia.conf 'blacklist nouveau'
    diagnosis driver 'until the next start' reboot
}

@test "Secure Boot is blamed for a module built here, but not for a signed one" {
    installed_but_not_loaded
    secure_boot
    diagnosis driver 'Key was rejected' 'mokutil --import /var/lib/shim-signed/mok/MOK.der'
    mv "$MACHINE/lib/modules/6.8.0-50-generic"/{updates,kernel}
    diagnosis driver 'not loaded' 'modprobe nvidia'
}

@test "a kernel upgrade that left the module behind gets the right package" {
    installed_but_not_loaded
    kernel 6.8.0-60-generic
    diagnosis driver 'no module for the running kernel' 'linux-headers-6.8.0-60-generic'
    package linux-modules-nvidia-580-server-open-6.8.0-50-generic 6.8.0-50.51
    diagnosis driver 'no module' 'install linux-modules-nvidia-580-server-open-6.8.0-60-generic'
}

@test "a driver that is blacklisted, or has dropped the card" {
    installed_but_not_loaded GTX1080
    put /etc/modprobe.d/off.conf 'blacklist nvidia'
    diagnosis driver off.conf 'sed -i'
    installed_but_not_loaded GTX1080 590
    diagnosis driver 'Driver 590 has dropped' 'apt-get purge nvidia-dkms-580 nvidia-dkms-590'
}

@test "an upgraded driver needs a reboot" {
    healthy
    echo 'Failed to initialize NVML: Driver/library version mismatch' >"$STAND_IN/smi-fails"
    echo 803 >"$STAND_IN/init"
    diagnosis driver 'version mismatch' 'sudo reboot'
}

@test "the wrong kind of kernel module for the card" {
    working_gpu RTX5090 580.95.05 13.0
    echo 'No devices were found' >"$STAND_IN/smi-fails"
    echo 100 >"$STAND_IN/init"
    diagnosis driver 'The proprietary kernel module cannot drive' 'sudo nvidia-uninstall'
}

@test "a container without the GPU is not told to install a driver" {
    card T4
    put /.dockerenv
    diagnosis driver 'started without the GPU' '--gpus all'
}

@test "a missing libcuda, and a stub in its place" {
    healthy
    LIBRARIES=$BATS_FILE_TMPDIR/no-libcuda
    diagnosis libcuda 'libcuda.so.1 is missing' 'libnvidia-compute-580'
    libcuda_in "$MACHINE/usr/local/cuda/lib64/stubs"
    echo 34 >"$STAND_IN/init"
    diagnosis libcuda 'a stub' 'export LD_LIBRARY_PATH=/a:/b' "LD_LIBRARY_PATH=/a:$LIBRARIES:/b"
}

@test "WSL 1, no Windows driver and a hidden libcuda each get their own cure" {
    kernel 4.4.0-19041-Microsoft
    diagnosis card 'WSL 1' 'wsl --set-version Ubuntu-24.04 2' WSL_DISTRO_NAME=Ubuntu-24.04
    kernel 6.6.87.2-microsoft-standard-WSL2
    diagnosis card 'Windows has no NVIDIA driver' 'wsl --update'
    wsl_gpu T4 581.15 13.0
    toolkit 13.0
    run on_machine install/doctor.sh
    exits 0
    libcuda_in "$MACHINE/usr/lib/x86_64-linux-gnu"
    echo 100 >"$STAND_IN/init"
    diagnosis libcuda 'hides the libcuda that Windows supplies' 'unset LD_LIBRARY_PATH'
}

@test "CUDA_VISIBLE_DEVICES hides the GPU" {
    healthy
    diagnosis environment "CUDA_VISIBLE_DEVICES='' hides" unset CUDA_VISIBLE_DEVICES=
    pasting_the_fix_cures_it CUDA_VISIBLE_DEVICES=
}

@test "a login node is told from a job that asked for no GPU" {
    put /etc/slurm/slurm.conf
    diagnosis card 'login node' install/das.sh
    healthy
    echo 100 >"$STAND_IN/init"
    diagnosis environment 'job sees no GPU' '--gres=gpu:1' SLURM_JOB_ID=7
    never_says sudo
}

@test "with LAUNCH the kernel goes through it, and a LAUNCH that fails is the cause" {
    healthy
    program srun 'echo "$*" >>"$STAND_IN/jobs"; exec "${@: -1}"'
    echo "LAUNCH = srun -C 'a b'" >"$CHECKOUT/config.mk"
    run on_machine install/doctor.sh
    exits 0
    grep -x -- '-C a b .*/kernel' "$STAND_IN/jobs"
    run ! compgen -G "$BATS_TEST_TMPDIR/my*/.cuda-course.*"
    program srun 'echo "srun: error: Invalid feature specification" >&2; exit 1'
    diagnosis card 'Invalid feature specification' install/das.sh
}

@test "errors from the driver's start each have a cure" {
    healthy
    echo 802 >"$STAND_IN/init"
    diagnosis environment 'Fabric Manager' nvidia-fabricmanager-580
    echo 999 >"$STAND_IN/init"
    diagnosis environment nvidia_uvm 'modprobe nvidia_uvm'
    echo 100 >"$STAND_IN/init"
    echo Enabled >"$STAND_IN/mig"
    diagnosis environment MIG '-mig 0'
}

@test "Windows line ends, and a config.mk that make cannot read" {
    healthy
    sed -i 's/$/\r/' "$CHECKOUT/common/inspect.sh"
    diagnosis environment 'Windows line ends' inspect.sh
    pasting_the_fix_cures_it
    echo 'just words' >"$CHECKOUT/config.mk"
    diagnosis environment 'missing separator' config.mk
}

@test "comments, blanks and Windows line ends in config.mk are no fault" {
    healthy
    printf '%s\r\n' "NVCC = $MACHINE/usr/local/cuda-13.0/bin/nvcc # mine" 'CCBIN = g++  ' 'BACKEND = gpu # note' >"$CHECKOUT/config.mk"
    run on_machine install/doctor.sh
    exits 0
}

@test "no toolkit, though nvidia-smi shows a CUDA version" {
    working_gpu T4 580.95.05 13.0
    diagnosis toolkits 'nvidia-cuda-toolkit' install/setup.sh
}

@test "an old nvcc first on PATH is marked, and the fix switches to the new one" {
    healthy
    stand_in_toolkit "$MACHINE/old" 11.5
    ln -s "$MACHINE/old/bin/nvcc" "$BIN/nvcc"
    diagnosis toolkits 'need CUDA 11.8 or later' 'cuda-13.0/bin/nvcc'
    says "CUDA 11.5  $BIN/nvcc  <- used" "CUDA 13.0  $MACHINE/usr/local/cuda-13.0/bin/nvcc"
    pasting_the_fix_cures_it
}

@test "CUDA 13 on a V100 is explained" {
    working_gpu V100 580.95.05 13.0
    toolkit 13.0
    toolkit 12.9
    diagnosis toolkits 'cannot build for sm_70' 'cuda-12.9/bin/nvcc'
    pasting_the_fix_cures_it
}

@test "an NVCC or ARCH that is wrong is not silently replaced" {
    healthy
    echo 'NVCC = /no/nvcc' >"$CHECKOUT/config.mk"
    diagnosis toolkits '/no/nvcc' cuda-13.0
    pasting_the_fix_cures_it
    echo 'ARCH = sm_52' >>"$CHECKOUT/config.mk"
    diagnosis compile 'ARCH is sm_52' 'ARCH = sm_75'
    pasting_the_fix_cures_it
}

@test "a fix gets a line of its own in a config.mk that ends without a newline" {
    healthy
    printf 'NVCC = /no/nvcc\nARGS = --size 1K' >"$CHECKOUT/config.mk"
    diagnosis toolkits '/no/nvcc' cuda-13.0
    pasting_the_fix_cures_it
    grep -x 'ARGS = --size 1K' "$CHECKOUT/config.mk"
}

@test "a g++ that is too new names the package, and is no fault once that is there" {
    working_gpu T4 535.183.01 12.2
    toolkit 12.2
    compiler g++ 13
    diagnosis 'host compiler' 'g++ 12 at most' 'apt-get install g++-12'
    compiler g++-12 12
    run on_machine install/doctor.sh
    exits 0
    says '-ccbin g++-12'
}

@test "a missing g++ or make" {
    healthy
    rm "$BIN/make"
    diagnosis 'host compiler' 'GNU Make' 'apt-get install make'
    rm "$BIN/g++"
    diagnosis 'host compiler' 'no g++' 'apt-get install g++'
}

@test "the clash with glibc is found by compiling, and an old GPU is sent to conda-forge" {
    working_gpu GTX1080 580.95.05 13.0
    toolkit 12.9
    glibc 2.41
    run on_machine install/doctor.sh
    exits 0
    echo 'mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi"' >"$MACHINE/usr/local/cuda-12.9/bin/error"
    diagnosis compile 'clash with glibc 2.41' install/conda.sh
}

@test "a launch that fails, lies or is silent never passes" {
    healthy
    echo 'error: 222 the provided PTX was compiled with an unsupported toolchain.' >"$STAND_IN/kernel-fails"
    diagnosis launch 'error 222' 'ARCH = sm_75'
    echo 'wrong: 3' >"$STAND_IN/kernel-fails"
    diagnosis launch 'wrong answers' dmesg
    echo 'ran: T4' >"$STAND_IN/kernel-fails"
    diagnosis launch 'died' dmesg
}
