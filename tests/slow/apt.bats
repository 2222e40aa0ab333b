#!/usr/bin/env bats
# ubuntu.sh, wsl.sh and aws.sh with real apt, dpkg and sudo, as an ordinary user in a Debian chroot. Ubuntu is imitated
# by its /etc/os-release and its packages' names. The GPU, the driver and NVIDIA's packages are stand-ins.
# shellcheck disable=SC2016  # single quotes hold code for the chroot
load ../helpers
load ../fixtures/install/machine
load cache
load repositories

can_run_here() { ((EUID == 0)) && [[ $(uname -m) == x86_64 ]]; }

setup_file() {
    can_run_here || return 0
    export WEB=$BATS_FILE_TMPDIR/web BOOKWORM
    BOOKWORM=$(debian_root bookworm)
    make_repositories
}

setup() {
    can_run_here || skip 'needs root, on x86-64'
    BASE=$BOOKWORM
    MACHINE=$BATS_TEST_TMPDIR/upper
    # shellcheck disable=SC2034  # driver_runs reads it
    STAND_IN=$MACHINE/etc/stand-in
    copy_checkout "$MACHINE/course"
    chown -R 1000:1000 "$MACHINE/course"
}

in_chroot() { "$BATS_TEST_DIRNAME/enter-chroot.sh" "$BASE" "$BATS_TEST_TMPDIR" "$WEB" "$SLOW_CACHE" "$@"; }
as_learner() { in_chroot learner "$1"; }
as_admin() { in_chroot root "$1"; }

# fresh ID VERSION KERNEL [PACKAGE...]: a system with the user "learner", who may use sudo.
fresh() {
    local flavour=aws
    [[ $1 == ubuntu ]] || flavour=cloud-amd64
    system "$1" "$2"
    kernel "$3"
    install -D -m 644 "$WEB/key.gpg" "$MACHINE/usr/share/keyrings/distribution.gpg"
    put /etc/apt/sources.list "deb [signed-by=/usr/share/keyrings/distribution.gpg] $SERVER/$1 stable main"
    put /etc/sudoers.d/learner 'Defaults !fqdn' 'learner ALL=(ALL) NOPASSWD: ALL'
    as_admin "useradd -m -u 1000 learner && apt-get -qq update && apt-get -qq install linux-image-$flavour ${*:4}" >/dev/null 2>&1
}
fresh_ubuntu() { fresh ubuntu 24.04 6.8.0-1021-aws "$@"; }

# reboot_with NAME DRIVER CUDA
reboot_with() {
    as_admin 'rm -f /run/cuda-*'
    driver_runs "$@"
}

wsl_with() {
    kernel 6.6.87.2-microsoft-standard-WSL2
    driver_runs "$@"
    install -D "$FIXTURES/nvidia-smi.sh" "$MACHINE/usr/lib/wsl/lib/nvidia-smi"
    install "$WEB/libcuda.so.1" "$MACHINE/usr/lib/wsl/lib"
    put /etc/ld.so.conf.d/ld.wsl.conf /usr/lib/wsl/lib
    as_admin ldconfig
}

packages() { as_admin 'dpkg-query -W -f "\${db:Status-Abbrev}\${Package} \${Version}\n"'; }
has_packages() {
    local output name
    output=$(packages)
    for name; do says "ii $name"; done
}
lacks_packages() {
    local output name
    output=$(packages)
    for name; do never_says " $name"; done
}

# Every file that has been changed or added, with its size and date.
disk() { find "$MACHINE" -path "$MACHINE/proc" -prune -o -path "$MACHINE/run" -prune -o ! -type d -printf '%p %s %T@\n' | sort; }

@test "g4dn.xlarge: from no compiler to a kernel, twice over, and back to where it began" {
    fresh_ubuntu
    as_admin 'dpkg --purge g++ make'
    ec2 g4dn.xlarge
    card T4
    put /proc/modules 'nouveau 2433024 0 - Live'
    before=$(packages && as_admin 'find /etc -type f ! -path "*/stand-in/*" | sort')

    run as_learner 'echo y | install/setup.sh'
    exits 0
    says 'driver 580, with open kernel modules, built and signed by Ubuntu' 'CUDA 13.0' 'A reboot is due' 'cd /course && make doctor'
    has_packages 'g++ ' 'make ' nvidia-driver-580-server-open linux-modules-nvidia-580-server-open-{aws,6.8.0-1021-aws} cuda-toolkit-13-0
    lacks_packages nvidia-dkms nvidia-open
    grep -x 'blacklist nouveau' "$MACHINE"/etc/modprobe.d/*
    run as_learner 'install/aws.sh </dev/null'
    exits 0
    says 'Nothing to install' 'A reboot is due'

    reboot_with T4 580.95.05 13.0
    run as_learner 'install/aws.sh </dev/null && . /etc/profile && nvcc --version'
    exits 0
    says 'Nothing to install' 'a kernel ran on T4' 'release 13.0'

    run as_learner 'install/setup.sh --uninstall --yes'
    exits 0
    diff <(echo "$before") <(packages && as_admin 'find /etc -type f ! -path "*/stand-in/*" | sort')
    [[ ! -e $MACHINE/var/lib/cuda-course ]]
    run as_learner 'install/aws.sh --uninstall'
    says 'Nothing to remove'
}

@test "a dry run, even as root, and a no change nothing, and show the same exact plan" {
    fresh_ubuntu
    card T4
    before=$(disk)
    run as_admin 'install/ubuntu.sh --dry-run --yes'
    exits 0
    says cuda-keyring cuda-toolkit-13-0 '6055 MB on disk' 'nothing was changed'
    plan=$(grep -E '^ +[0-9]+\. ' <<<"$output")
    run as_learner 'echo n | install/ubuntu.sh'
    exits 1
    says 'Go ahead?'
    [[ $(grep -E '^ +[0-9]+\. ' <<<"$output") == "$plan" ]]
    diff <(echo "$before") <(disk)
}

@test "a Pascal card gets the proprietary modules and CUDA 12.9, and is refused 13" {
    fresh_ubuntu
    card GTX1080
    run as_learner 'install/ubuntu.sh --yes --toolkit 13.0'
    exits 2
    says 'cannot build for sm_61'
    lacks_packages cuda-keyring
    as_learner 'install/ubuntu.sh --yes --minimal'
    has_packages 'nvidia-driver-580-server ' cuda-nvcc-12-9 cuda-cudart-dev-12-9
    lacks_packages nvidia-driver-580-server-open cuda-toolkit
}

@test "a working driver stays, through a later upgrade too, and limits the toolkit" {
    fresh_ubuntu libnvidia-compute-550 nvidia-dkms-550
    card A4000
    driver_runs A4000 470.256.02 11.4
    run as_learner 'install/ubuntu.sh --yes'
    exits 1
    says 'The driver is too old' 'apt-get purge libnvidia-compute-550 nvidia-dkms-550'
    driver_runs A4000 560.35.03 12.6
    run as_learner 'install/ubuntu.sh --yes && sudo apt-get -y upgrade'
    exits 0
    says 'a kernel ran on A4000'
    has_packages cuda-toolkit-12-6 'nvidia-dkms-550 550.120-1'
    lacks_packages nvidia-open nvidia-driver
    as_learner 'install/ubuntu.sh --uninstall --yes'
    has_packages libnvidia-compute-550 'g++ '
    lacks_packages cuda-
}

@test "--toolkit 11.8 brings g++-11, and wins over another nvcc without losing a line of config.mk" {
    fresh ubuntu 22.04 6.8.0-1021-aws libnvidia-compute-550
    card T4
    driver_runs T4 580.95.05 13.0
    stand_in_toolkit "$MACHINE/usr/local" 12.4
    as_learner 'echo "ARGS = --size 1K" >config.mk'
    run as_learner 'sudo -E install/ubuntu.sh --yes --toolkit 11.8'
    exits 0
    says 'CUDA 11.8  /usr/local/cuda-11.8/bin/nvcc  <- used' '-ccbin g++-11'
    [[ $(stat -c %u "$MACHINE/course/config.mk") == 1000 ]]
    as_learner 'install/ubuntu.sh --uninstall --yes'
    [[ $(<"$MACHINE/course/config.mk") == 'ARGS = --size 1K' ]]
}

@test "with no ready-made module: DKMS, the kernel's own gcc, and the Secure Boot key" {
    fresh ubuntu 24.04 6.9.0-custom
    as_admin 'dpkg --purge linux-image-aws'
    put /proc/version 'Linux version 6.9.0-custom (x86_64-linux-gnu-gcc-11 (Ubuntu 11.4.0) 11.4.0)'
    card L4
    secure_boot
    run as_learner 'install/ubuntu.sh --yes'
    exits 0
    says 'mokutil --import /var/lib/shim-signed/mok/MOK.der' 'Enroll MOK'
    has_packages nvidia-dkms-580-server-open linux-headers-6.9.0-custom gcc-11 mokutil
}

@test "a kernel with no headers stops it before any change" {
    fresh ubuntu 24.04 5.0.0-gone
    as_admin 'dpkg --purge linux-image-aws'
    card L4
    run as_learner 'install/ubuntu.sh --yes'
    exits 1
    says 'no headers for the running kernel, 5.0.0-gone'
    lacks_packages cuda-keyring
}

@test "what a new driver would remove is named in the plan" {
    fresh_ubuntu nvidia-cuda-toolkit
    card T4
    run as_learner 'install/ubuntu.sh --yes'
    exits 0
    says 'REMOVES what conflicts with them: libnvidia-compute-550 nvidia-cuda-toolkit'
}

@test "Debian 12 gets NVIDIA's driver, held to 580, with contrib and the headers" {
    fresh debian 12 6.1.0-28-cloud-amd64
    card H100
    as_learner 'install/ubuntu.sh --yes'
    has_packages 'nvidia-open 580' 'libcuda1 580' nvidia-support linux-headers-{,6.1.0-28-}cloud-amd64 cuda-toolkit-13-0
    as_learner 'install/ubuntu.sh --uninstall --yes'
    lacks_packages nvidia cuda linux-headers
    left=$(as_admin 'ls /etc/apt/sources.list.d')
    [[ -z $left ]]
}

@test "Debian 13 gets driver 620 and CUDA 13.5, and has nothing for a Pascal card" {
    BASE=$(debian_root trixie)
    fresh debian 13 6.1.0-28-cloud-amd64
    card GTX1080
    run as_learner 'install/ubuntu.sh --yes'
    exits 1
    says 'driver 580 with proprietary modules' install/conda.sh
    rm -r "$MACHINE/sys/bus"
    card RTX5090
    as_learner 'install/ubuntu.sh --yes'
    has_packages 'nvidia-open 620' cuda-toolkit-13-5
    reboot_with RTX5090 620.70.06 13.5
    as_learner 'make doctor && install/ubuntu.sh --uninstall --yes'
    lacks_packages nvidia cuda
}

@test "on Debian 13, the doctor recognises the real CUDA 12.9's clash with glibc" {
    BASE=$(debian_root trixie)
    fresh debian 13 6.1.0-28-cloud-amd64
    install -D "$WEB/libcuda.so.1" "$MACHINE/usr/lib/libcuda.so.1"
    driver_runs T4 580.95.05 13.0
    run as_admin "NVCC=$(toolkit_nvcc 12.9) install/doctor.sh"
    exits 1
    says 'FAIL  compile' 'clash with glibc 2.41'
}

@test "an Arm instance uses the sbsa repository, and one with NVSwitch gets Fabric Manager" {
    fresh_ubuntu
    ec2 g5g.xlarge
    card T4G
    put /usr/local/bin/uname '#!/bin/sh' 'if [ "$1" = -m ]; then echo aarch64; else /bin/uname "$@"; fi'
    chmod +x "$MACHINE/usr/local/bin/uname"
    as_learner 'install/aws.sh --yes'
    grep /ubuntu2404/sbsa/ "$MACHINE"/etc/apt/sources.list.d/*
    as_learner 'install/aws.sh --uninstall --yes'
    pci_device switch 10de 22a3 068000
    run as_learner 'install/aws.sh --dry-run'
    says nvidia-fabricmanager-580 'Start Fabric Manager'
}

@test "an older guide's source lines and apt-key key are named, then retired" {
    fresh_ubuntu libnvidia-compute-550
    card T4
    driver_runs T4 580.95.05 13.0
    old="deb $SERVER/compute/cuda/repos/ubuntu2404/x86_64/ /"
    echo "$old" >>"$MACHINE/etc/apt/sources.list"
    put /etc/apt/sources.list.d/old.sources 'Types: deb' "URIs: $SERVER/compute/machine-learning/repos/ubuntu1804/x86_64" 'Suites: /'
    put /etc/apt/sources.list.d/dead-ppa.list "deb $SERVER/gone /"
    install -m 644 "$WEB/apt-key.gpg" "$MACHINE/etc/apt/trusted.gpg"
    run as_learner 'install/ubuntu.sh --yes'
    exits 0
    says "in /etc/apt/sources.list"$'\n'"       $old" old.sources 'apt-key keys from /etc/apt/trusted.gpg' 'trouble with another repository'
    run as_admin 'rm /etc/apt/sources.list.d/dead-ppa.list; apt-get update; cat /etc/apt/sources.list'
    never_says 'E: ' 'W: '
    says 'stable main' "course: $old"
    grep -qa other@example.invalid "$MACHINE/etc/apt/trusted.gpg"
    run ! grep -qa cudatools "$MACHINE/etc/apt/trusted.gpg"
}

@test "a repository with the wrong signature, or none for this system, installs nothing" {
    fresh ubuntu 20.04 6.8.0-1021-aws
    card T4
    put /etc/apt/apt.conf.d/99lax 'Acquire::AllowInsecureRepositories "true";' 'APT::Get::AllowUnauthenticated "true";'
    before=$(packages)
    run as_learner 'install/ubuntu.sh --yes'
    exits 1
    says 'could not read and verify' NO_PUBKEY
    system ubuntu 25.10
    run as_learner 'install/ubuntu.sh --yes'
    exits 1
    says 'no repository for this system (ubuntu2510/x86_64)' install/conda.sh
    [[ $(packages) == "$before" ]]
}

@test "a small disk stops the whole toolkit before any change, and takes --minimal" {
    fresh_ubuntu
    ec2 g4dn.xlarge
    card T4
    small='mount -t tmpfs -o size=2G small /usr/local'
    run as_admin "$small && install/aws.sh --yes"
    exits 1
    says 'Not enough disk space in /usr/local' --minimal 'grow the volume'
    lacks_packages cuda-keyring
    as_admin "$small && install/aws.sh --yes --minimal"
    has_packages cuda-nvcc-13-0
}

@test "an installation that dies half way is finished by the next run, and still uninstalls" {
    fresh_ubuntu
    card T4
    # The power goes after unpacking, before anything is configured.
    put /usr/local/bin/dying-dpkg '#!/bin/sh' 'case "$*" in *--configure*) exit 137 ;; esac' 'exec dpkg "$@"'
    chmod +x "$MACHINE/usr/local/bin/dying-dpkg"
    put /etc/apt/apt.conf.d/99die 'Dir::Bin::dpkg "/usr/local/bin/dying-dpkg";'
    run as_learner 'install/ubuntu.sh --yes'
    ((status != 0))
    says 'Stopped at: Install'
    rm "$MACHINE/etc/apt/apt.conf.d/99die"
    run as_learner 'install/ubuntu.sh --yes'
    exits 0
    says 'interrupted' 'A reboot is due'
    has_packages nvidia-driver-580-server-open cuda-toolkit-13-0

    as_admin 'apt-get -qq install my-project'
    run as_learner 'install/ubuntu.sh --uninstall --yes'
    says 'so they stay: cuda-cudart-dev-13-0'
    has_packages my-project
    lacks_packages nvidia cuda-nvcc
}

@test "WSL gets the toolkit that its GPU can use, and no way to a Linux driver" {
    fresh_ubuntu
    wsl_with GTX1080 581.15 13.0
    run as_learner 'install/wsl.sh --yes --toolkit 12.5'
    exits 1
    says 'would touch the driver (libcuda1)'
    run as_learner 'install/setup.sh --yes'
    exits 0
    says 'a kernel ran on GTX1080'
    has_packages cuda-toolkit-12-9
    lacks_packages nvidia libcuda
    run ! as_admin 'apt-get -y install nvidia-open'
}

@test "on WSL, a Linux driver is purged only once it has been named and agreed to" {
    fresh_ubuntu nvidia-cuda-toolkit
    wsl_with T4 581.15 13.0
    run as_learner 'echo n | install/wsl.sh'
    exits 1
    says 'libnvidia-compute-550 nvidia-cuda-toolkit'
    has_packages libnvidia-compute-550
    run as_learner 'yes | install/wsl.sh'
    exits 0
    says '/usr/lib/wsl/lib/libcuda.so.1' 'a kernel ran on T4'
    lacks_packages libnvidia nvidia-cuda-toolkit
}

@test "with no card only the compiler is installed, and with no sudo nothing is" {
    fresh_ubuntu
    as_admin 'dpkg --purge g++ make'
    run as_learner 'install/setup.sh --yes'
    exits 0
    says 'No kernel ran'
    has_packages 'g++ ' 'make '
    lacks_packages cuda
    rm "$MACHINE/etc/sudoers.d/learner"
    run as_learner 'install/ubuntu.sh --yes --toolkit 13.0'
    exits 1
    says 'needs root' install/conda.sh
}

@test "the guides' steps by hand lead to a kernel, on Ubuntu, EC2 and WSL" {
    follow() {
        put /etc/apt/apt.conf.d/99yes 'APT::Get::Assume-Yes "true";'
        as_learner "set -e; ${1//https:\/\/developer.download.nvidia.com/$SERVER}"
        has_packages cuda-toolkit-13-0
    }
    for page in ubuntu aws wsl; do
        fresh_ubuntu
        if [[ $page == wsl ]]; then wsl_with T4 581.15 13.0; else card T4; fi
        steps=$(steps_by_hand "$page")
        [[ $page != aws ]] || steps+=$'\n'$(steps_by_hand ubuntu | sed -n '/^ *wget/,$p')
        follow "$steps"
        reboot_with T4 580.95.05 13.0
        as_learner 'make doctor'
        rm -r "$BATS_TEST_TMPDIR"/{upper,work}
        setup
    done
}
