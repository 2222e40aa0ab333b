# shellcheck shell=bash disable=SC2034  # the variables are for apt_install.sh
# Choosing the driver's packages, for a machine that has none.

# The long-term branches. 580 is the last that serves Maxwell, Pascal and Volta.
OLDER_BRANCH=580
NEWER_BRANCH=620

# The open kernel modules need Turing or later. Blackwell has no other kind.
choose_module_kind() {
    MODULE_KIND=open
    ((${GPU_ARCHS%% *} < 75)) || return 0
    if ((${GPU_ARCHS##* } < 100)); then
        MODULE_KIND=proprietary
    else
        note 'no driver serves both a Blackwell card and one older than Turing. The older will be left out.'
        GPU_ARCHS=$(tr ' ' '\n' <<<"$GPU_ARCHS" | awk '$1 >= 75' | xargs)
    fi
}

# wanted_branches TOOLKIT...: prints them, best first. The older leads unless it is too old for every toolkit that fits.
wanted_branches() {
    local DRIVER_CUDA best
    DRIVER_CUDA=$(cuda_of_driver "$OLDER_BRANCH")
    best=${OPTION[toolkit]:-$(rank_toolkits "$@" | sed -n 1p)}
    if given driver; then
        echo "${OPTION[driver]}"
    elif [[ $MODULE_KIND == proprietary ]]; then
        echo "$OLDER_BRANCH"
    elif [[ -n $best ]] && outruns_driver "$best"; then
        echo "$NEWER_BRANCH $OLDER_BRANCH"
    else
        echo "$OLDER_BRANCH $NEWER_BRANCH"
    fi
}

# following_kernel PREFIX: prints PREFIX-aws, PREFIX-generic-hwe-24.04 or the like, to match the packages that keep the
# kernel up to date. Without them the driver would be lost at the next kernel upgrade.
following_kernel() {
    local flavour
    for flavour in $(installed_packages 'linux-image-[a-z]*' | sed -E 's/^linux-image-//; s/ .*//; s/^virtual/generic/' | grep -v '^unsigned-' || true); do
        if is_offered "$1-$flavour"; then echo "$1-$flavour"; fi
    done
}

# for_kernel PREFIX: those, and the package for the kernel that is running, while the repository still has it.
for_kernel() {
    following_kernel "$1"
    if is_offered "$1-$(kernel_release)"; then echo "$1-$(kernel_release)"; fi
}

# What DKMS needs to build the module. That includes the gcc that built the kernel, which need not be the default.
dkms_packages() {
    local headers compiler
    headers=$(for_kernel linux-headers)
    [[ -n $headers || -d /lib/modules/$(kernel_release)/build ]] || return
    echo "$headers"
    compiler=$(first_line /proc/version | grep -oE 'gcc-[0-9]+' | sed -n 1p || true)
    if [[ -n $compiler ]] && is_offered "$compiler"; then echo "$compiler"; fi
    if secure_boot_is_on && is_offered mokutil; then echo mokutil; fi
}

has_nvswitch() { [[ -n $(list_nvidia_devices 0680) ]]; }

# packages_for_route ROUTE BRANCH: prints the packages, or fails if this system lacks that route.
# Ubuntu's -server names are used on desktops too, because NVIDIA's repository has no packages that shadow them.
packages_for_route() {
    local ubuntu_name=$2-server nvidia_package=cuda-drivers-$2
    if [[ $MODULE_KIND == open ]]; then ubuntu_name+=-open nvidia_package=nvidia-open; fi
    case $1 in
    signed) for_kernel "linux-modules-nvidia-$ubuntu_name" | grep . && echo "nvidia-driver-$ubuntu_name" ;;
    signed-next-kernel) following_kernel "linux-modules-nvidia-$ubuntu_name" | grep . && echo "nvidia-driver-$ubuntu_name" ;;
    ubuntu-dkms) is_offered "nvidia-driver-$ubuntu_name" && dkms_packages && echo "nvidia-driver-$ubuntu_name" ;;
    nvidia-dkms) is_offered "nvidia-driver-pinning-$2" && dkms_packages && echo "$nvidia_package" ;;
    esac || return
    # Older cloud kernels keep the DRM code, which the driver links to, in a package of its own.
    if is_ec2 && is_offered "linux-modules-extra-$(kernel_release)"; then echo "linux-modules-extra-$(kernel_release)"; fi
    if has_nvswitch; then offered_names "nvidia-fabricmanager(-$2)?" | sort -r | sed -n 1p; fi
}

# Unpinned, NVIDIA's packages jump to the newest branch. The pin is itself a package, so the preview borrows its files.
preview_branch_pin() {
    mkdir -p "$PREVIEW/$1"
    (cd "$PREVIEW/$1" && preview_apt apt-get -qq -o APT::Sandbox::User=root download "$1") &&
        dpkg-deb --extract "$PREVIEW/$1"/*.deb "$PREVIEW/$1" && preview_preferences "$PREVIEW/$1"
}

# choose_driver TOOLKIT...: takes the first route that apt can carry out, signed modules first, since they pass Secure
# Boot and need no compiler. Sets DRIVER_ROUTE, DRIVER_BRANCH, DRIVER_CUDA, DRIVER_PACKAGES and BRANCH_PIN.
choose_driver() {
    local branches
    choose_module_kind
    if given driver && [[ $MODULE_KIND == proprietary ]] && ((OPTION[driver] > OLDER_BRANCH)); then
        stop 2 "Driver ${OPTION[driver]} has dropped $GPU_NAMES. The last for it is $OLDER_BRANCH."
    fi
    if [[ $(os_field ID) == debian ]]; then plan_contrib; fi
    branches=$(wanted_branches "$@")
    APT_ERROR=''
    for DRIVER_ROUTE in signed signed-next-kernel ubuntu-dkms nvidia-dkms; do
        for DRIVER_BRANCH in $branches; do
            DRIVER_PACKAGES=$(packages_for_route "$DRIVER_ROUTE" "$DRIVER_BRANCH") || continue
            if [[ $DRIVER_ROUTE == nvidia-dkms ]]; then
                BRANCH_PIN=nvidia-driver-pinning-$DRIVER_BRANCH
                preview_branch_pin "$BRANCH_PIN" || continue
            fi
            # shellcheck disable=SC2086  # a list of names
            simulate preview_apt install $DRIVER_PACKAGES || continue
            DRIVER_CUDA=$(cuda_of_driver "$DRIVER_BRANCH")
            echo "Chosen:  driver $DRIVER_BRANCH, with $MODULE_KIND kernel modules, $(describe_route)"
            return
        done
    done
    stop_without_driver "$branches"
}

describe_route() { if [[ $DRIVER_ROUTE == signed* ]]; then echo 'built and signed by Ubuntu'; else echo 'built here by DKMS'; fi; }

stop_without_driver() {
    if [[ -n $APT_ERROR ]]; then
        stop 1 "apt cannot install driver ${1// / or }:"$'\n'"$APT_ERROR"$'\n'"Bring the system up to date, then run this again:" 'sudo apt-get update && sudo apt-get upgrade && sudo reboot'
    elif ! dkms_packages >/dev/null; then
        stop 1 "apt has no headers for the running kernel, $(kernel_release), so no driver can be built for it. Move to a current kernel, then run this again:" \
            'sudo apt-get update && sudo apt-get dist-upgrade && sudo reboot'
    fi
    stop 1 "No repository here offers driver ${1// / or } with $MODULE_KIND modules, which $GPU_NAMES needs. Name another branch with --driver, or install the distribution's own driver (docs/ubuntu.md), reboot, and then:" \
        "$(in_checkout install/conda.sh)"
}

block_nouveau() {
    add_file /etc/modprobe.d/cuda-course-no-nouveau.conf $'blacklist nouveau\noptions nouveau modeset=0'
    refresh_initramfs
}

# What follows the packages.
plan_driver_extras() {
    if nouveau_is_loaded; then
        plan 'Keep nouveau from taking the GPU at the next start (/etc/modprobe.d/cuda-course-no-nouveau.conf)' block_nouveau
    fi
    if [[ $DRIVER_PACKAGES == *fabricmanager* ]]; then
        plan 'Start Fabric Manager at boot, since the GPUs are joined by NVSwitch' as_root systemctl enable nvidia-fabricmanager
    fi
}

say_reboot_is_due() {
    printf '\nA reboot is due: the driver loads at the next start, and no kernel can run before then.\n'
    if [[ $DRIVER_STATE != mismatch ]] && secure_boot_is_on && [[ -z $(installed_packages 'linux-modules-nvidia-[0-9]*') ]]; then
        echo 'Secure Boot is on, so first ask the firmware to trust the module. Choose a password now; then, at the blue'
        echo 'screen during the reboot, choose Enroll MOK and type it again. That takes a keyboard and screen on the machine.'
        enrol_key_command | indent
    fi
    printf 'Reboot:\n    sudo reboot\nThen type:\n    cd %s && make doctor && make run\n' "$(shell_words "$ROOT")"
}
