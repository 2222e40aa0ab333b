# shellcheck shell=bash disable=SC2034  # the variables are for the scripts that source this
# What kind of machine this is, and what GPU and driver it has. Everything comes from local files and nvidia-smi.

WSL_LIBRARIES=$SYSROOT/usr/lib/wsl/lib
REBOOT_MARK=/run/cuda-course-reboot-due # /run is emptied at every start

# Debian's, Ubuntu's and NVIDIA's names for the driver and its parts.
DRIVER_PATTERNS=(
    'cuda-drivers*' nvidia-open 'nvidia-open-*' 'nvidia-driver*' 'nvidia-headless*' 'nvidia-dkms*' 'nvidia-kernel*' 'nvidia-firmware*'
    'nvidia-utils*' 'nvidia-compute-utils*' 'nvidia-fabricmanager*' 'nvidia-tesla*' nvidia-smi nvidia-modprobe
    nvidia-persistenced nvidia-settings 'linux-modules-nvidia-[0-9]*' 'xserver-xorg-video-nvidia*' libcuda1 'libcuda1-*'
    'libnvidia-*cuda1' 'libnvidia-compute*' 'libnvidia-cfg1*' 'libnvidia-common*' 'libnvidia-decode*' 'libnvidia-encode*'
    'libnvidia-extra*' 'libnvidia-fbc1*' 'libnvidia-gl*' 'libnvidia-gpucomp*' libnvidia-ml1 libnvidia-ptxjitcompiler1
)

# first_line PATH: of a system file, or nothing if it cannot be read.
first_line() { head -n 1 -- "$SYSROOT$1" 2>/dev/null || true; }
have() { command -v -- "$1" >/dev/null; }

os_field() { sed -n "s/^$1=[\"']\?\([^\"']*\).*/\1/p" "$SYSROOT/etc/os-release" 2>/dev/null || true; }
kernel_release() { first_line /proc/sys/kernel/osrelease; }
glibc_version() { getconf GNU_LIBC_VERSION | awk -F '[ .]' '{ print $2 "." $3 }'; }
instance_type() { first_line /sys/class/dmi/id/product_name; }
module_loaded() { grep -qs "^$1 " "$SYSROOT/proc/modules"; }

uses_apt() { [[ " $(os_field ID) $(os_field ID_LIKE) " =~ \ (debian|ubuntu)\  ]]; }
is_jetson() { [[ -e $SYSROOT/etc/nv_tegra_release ]]; }
in_container() { [[ -e $SYSROOT/.dockerenv || -e $SYSROOT/run/.containerenv || -d $SYSROOT/.singularity.d ]]; }
is_wsl1() { [[ $(kernel_release) == *-Microsoft ]]; }

# Docker Desktop's containers run on WSL's kernel too. A custom kernel can have any name, and sudo drops the variable.
is_wsl() {
    if in_container; then return 1; fi
    [[ $(kernel_release) == *[Mm]icrosoft* || -n ${WSL_DISTRO_NAME:-} || -d $SYSROOT/run/WSL ||
        -e $SYSROOT/proc/sys/fs/binfmt_misc/WSLInterop ]]
}

is_ec2() {
    [[ $(first_line /sys/class/dmi/id/sys_vendor) == 'Amazon EC2' || $(first_line /sys/class/dmi/id/bios_version) == *amazon ]]
}

# A distribution's srun with no configuration is only a package that someone installed, not a cluster.
is_cluster() {
    local sign
    for sign in /etc/slurm/slurm.conf /etc/slurm-llnl/slurm.conf /run/slurm/conf /cm/shared/apps/slurm; do
        if [[ -e $SYSROOT$sign ]]; then return; fi
    done
    [[ -n ${SLURM_CONF:-}${SLURM_JOB_ID:-} || $(first_line /proc/sys/kernel/hostname) == *.das[56].* ]] && return
    have srun && [[ ! $(type -p srun) -ef /usr/bin/srun ]]
}

can_become_root() {
    ((EUID == 0)) && return
    have sudo && { [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] || sudo -n true 2>/dev/null; }
}

# The firmware's variable is four bytes of attributes, then 1 or 0.
secure_boot_is_on() {
    [[ $(mokutil --sb-state 2>&1) == *'SecureBoot enabled'* ]] && return
    [[ $(od -An -tu1 -j4 "$SYSROOT"/sys/firmware/efi/efivars/SecureBoot-* 2>/dev/null) == *' 1' ]]
}

# The command that has the firmware trust modules built on this machine.
enrol_key_command() {
    local key=/var/lib/dkms/mok.pub
    if [[ "$(os_field ID) $(os_field ID_LIKE)" == *ubuntu* ]]; then key=/var/lib/shim-signed/mok/MOK.der; fi
    echo "sudo mokutil --import $key"
}

# generation_of PCI_ID: prints the generation's usual compute capability and its name. NVIDIA numbers chips roughly by age.
generation_of() {
    local id=$(($1))
    if ((id < 0x1340)); then echo '35 Kepler or older'
    elif ((id >= 0x15c2 && id <= 0x15ff || id >= 0x1725 && id <= 0x172f)); then echo '60 Pascal'
    elif ((id < 0x1b00)); then echo '52 Maxwell'
    elif ((id < 0x1d81)); then echo '61 Pascal'
    elif ((id < 0x1e00)); then echo '70 Volta'
    elif ((id < 0x2000 || id >= 0x2180 && id < 0x2200)); then echo '75 Turing'
    elif ((id < 0x2100)); then echo '80 Ampere'
    elif ((id >= 0x2300 && id < 0x2400)); then echo '90 Hopper'
    elif ((id < 0x2680)); then echo '86 Ampere'
    elif ((id < 0x2900)); then echo '89 Ada'
    else echo '120 Blackwell or newer'
    fi
}

# Sets GPU_NAMES and GPU_ARCHS from the PCI bus, which needs no driver.
survey_cards() {
    local card id arch generation archs=()
    GPU_NAMES=''
    while IFS= read -r card; do
        id=$(<"$card/device")
        read -r arch generation <<<"$(generation_of "$id")"
        archs+=("$arch")
        [[ $GPU_NAMES == *"10de:${id#0x}"* ]] || GPU_NAMES+="${GPU_NAMES:+, }NVIDIA $generation (10de:${id#0x})"
    done < <(list_nvidia_cards)
    GPU_ARCHS=$(printf '%s\n' "${archs[@]}" | sort -un | xargs)
    # No current driver serves a Kepler card, so an old one that only drives the screen must not hold back a newer one.
    GPU_ARCHS=${GPU_ARCHS#35 }
}

# On WSL it is Windows's nvidia-smi that counts, and that one is not on root's PATH.
smi() {
    local program=nvidia-smi
    if is_wsl; then program=$WSL_LIBRARIES/nvidia-smi; fi
    timeout --foreground 60 "$program" "$@"
}

# installed_packages PATTERN...: prints "NAME VERSION" for each that dpkg has unpacked.
installed_packages() {
    # shellcheck disable=SC2016  # dpkg expands these
    dpkg-query --admindir="$SYSROOT/var/lib/dpkg" -W -f '${db:Status-Abbrev} ${binary:Package} ${Version}\n' "$@" 2>/dev/null |
        awk '$1 !~ /^.[nc]/ { print $(NF - 1), $NF }' || true
}

installed_driver_packages() { installed_packages "${DRIVER_PATTERNS[@]}" | cut -d ' ' -f 1 | sort -u | xargs; }

# The branch of the driver whose kernel module is installed, if one is, by dpkg or by NVIDIA's .run installer.
installed_driver_branch() {
    {
        installed_packages 'linux-modules-nvidia-[0-9]*' | cut -d - -f 4
        installed_packages 'nvidia-dkms*' 'nvidia-*kernel*-dkms' | sed 's/.* \([0-9]*:\)\?//'
        if [[ -e $SYSROOT/usr/bin/nvidia-uninstall ]]; then find "$SYSROOT"/usr/lib* -maxdepth 2 -name 'libcuda.so.*.*' | sed 's/.*\.so\.//'; fi
    } | grep -oE '^[0-9]{3}' | sort -n | tail -n 1 || true
}

# describe_gpus LINES: sets GPU_NAMES and GPU_ARCHS from lines such as "86 NVIDIA RTX A4000".
describe_gpus() {
    GPU_NAMES=$(cut -d ' ' -f 2- <<<"$1" | awk '!seen[$0]++ { printf "%s%s", comma, $0; comma = ", " }')
    GPU_ARCHS=$(cut -d ' ' -f 1 <<<"$1" | sort -un | xargs)
}

# Sets GPU_NAMES, GPU_ARCHS, DRIVER_VERSION, DRIVER_CUDA, SMI_OUTPUT, and DRIVER_STATE to one of:
#   working    nvidia-smi lists a GPU            mismatch   its libraries were upgraded under the running module
#   loaded     a module runs, but no more        installed  a module is on disk only            absent
survey_gpu() {
    local rows
    survey_cards
    DRIVER_CUDA=''
    DRIVER_VERSION=$(first_line /proc/driver/nvidia/version | grep -oE ' [0-9]{3}\.[0-9.]+' | sed -n '1s/ //p' || true)
    if SMI_OUTPUT=$(smi 2>&1) && [[ $SMI_OUTPUT =~ (Driver|KMD)\ Version:\ *([0-9.]+) ]]; then
        DRIVER_STATE=working DRIVER_VERSION=${BASH_REMATCH[2]}
        # This reads N/A when nvidia-smi finds no libcuda, or a stub.
        if [[ $SMI_OUTPUT =~ CUDA(\ UMD)?\ Version:\ *([0-9]+\.[0-9]+) ]]; then DRIVER_CUDA=${BASH_REMATCH[2]}; fi
        # Drivers before 510 do not know compute_cap, and then the PCI ids stand.
        if rows=$(smi --query-gpu=name,compute_cap --format=csv,noheader 2>&1 | grep -E ', [0-9]+\.[0-9]$'); then
            describe_gpus "$(awk -F ', ' '{ print $NF * 10, $1 }' <<<"$rows")"
        fi
        GPU_NAMES=${GPU_NAMES:-an NVIDIA GPU}
    elif [[ $SMI_OUTPUT == *'version mismatch'* ]]; then
        DRIVER_STATE=mismatch
    elif [[ -n $DRIVER_VERSION ]]; then
        DRIVER_STATE=loaded
    else
        DRIVER_VERSION=$(installed_driver_branch)
        DRIVER_STATE=${DRIVER_VERSION:+installed}
    fi
    DRIVER_STATE=${DRIVER_STATE:-absent}
    if [[ -z $DRIVER_CUDA && -n $DRIVER_VERSION ]]; then DRIVER_CUDA=$(cuda_of_driver "${DRIVER_VERSION%%.*}"); fi
}

show_machine() {
    echo "System:  $(os_field PRETTY_NAME), $(uname -m)"
    echo "GPU:     ${GPU_NAMES:-no NVIDIA card}"
    echo "Driver:  ${DRIVER_VERSION:+$DRIVER_VERSION, }${DRIVER_CUDA:+for CUDA up to $DRIVER_CUDA, }$DRIVER_STATE"
}
