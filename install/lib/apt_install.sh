# shellcheck shell=bash source-path=SCRIPTDIR
# The installation that ubuntu.sh, wsl.sh and aws.sh share, once each has dealt with what is particular to it.
source "$(dirname -- "${BASH_SOURCE[0]}")/all.sh"
source "$LIB/apt_changes.sh"
source "$LIB/apt_leftovers.sh"
source "$LIB/apt_repository.sh"
source "$LIB/apt_driver.sh"

PATH_FILE=/etc/profile.d/cuda-course.sh
CHOSEN_NVCC=''
DRIVER_PACKAGES=''
BRANCH_PIN=''

# start_apt_installer EXTRA_OPTIONS ARG...: reads the options and the machine, and carries out an --uninstall.
start_apt_installer() {
    read_installer_options "minimal${1:+,$1}" "${@:2}"
    option_must_match driver '[1-9][0-9]{2}' 'a driver branch such as 580'
    if given driver-only && { given toolkit || given minimal; }; then stop 2 '--driver-only installs no toolkit, so --toolkit and --minimal do not go with it.'; fi
    uses_apt || stop 1 "This is for Ubuntu and Debian, and this system is $(os_field PRETTY_NAME). With its driver installed, get the compiler from:" \
        "$(in_checkout install/conda.sh)"
    make_scratch "${TMPDIR:-/tmp}"
    if given uninstall; then uninstall_from_ledger; fi
    if is_jetson; then stop 1 'A Jetson gets its driver and toolkit from JetPack, and other packages would break it:' 'sudo apt-get install nvidia-jetpack'; fi
    need_settings
    GLIBC=$(glibc_version)
    survey_gpu
    show_machine
}

# Some faults must be mended before apt can even say what it would install.
mend_first() {
    plan_is_empty && return
    need_root
    carry_out_plan
    end_if_dry_run 'plan the rest'
}

mend_interrupted_dpkg() {
    dpkg_was_interrupted || return 0
    plan 'Finish an installation that was interrupted (dpkg --configure --pending, apt-get install --fix-broken)' finish_interrupted_install
    mend_first
    survey_gpu
}

# Sets CHOSEN_NVCC to an installed toolkit that suits the machine and really compiles, if there is one.
find_working_toolkit() {
    local nvcc version
    while IFS= read -r nvcc; do
        version=$(nvcc_version "$nvcc" 2>/dev/null) || continue
        [[ -n $version && $version == "${OPTION[toolkit]:-$version}" ]] || continue
        if ! GLIBC='' misfit "$version" >/dev/null && build_kernel "$nvcc"; then
            CHOSEN_NVCC=$nvcc
            echo "Toolkit: CUDA $version is installed and suits this machine ($nvcc)"
            return
        fi
    done < <(find_nvcc || true; list_nvccs)
}

# Prints the g++ releases that apt offers; the default one's number stands first.
offered_gccs() {
    candidate_version g++ | sed -E 's/^[0-9]+://; s/\..*//'
    offered_names 'g[+][+]-[0-9]+' | cut -d - -f 2
}

advice_if_no_toolkit_fits() {
    if [[ -z $DRIVER_CUDA ]] || ! older "$DRIVER_CUDA" 12.0; then
        echo "conda-forge has others: run $(in_checkout install/conda.sh)${DRIVER_PACKAGES:+, after $SCRIPT --driver-only}."
    elif is_wsl; then
        echo 'Update the NVIDIA driver in Windows, then run this again.'
    else
        echo "The driver is too old. Remove it with '$(remove_driver_command)', reboot, and run this again."
    fi
}

# choose_toolkit VERSION...: sets CHOSEN_NVCC, and adds to PACKAGES.
choose_toolkit() {
    local toolkit candidate
    shortlist_toolkits "NVIDIA's repository for $(repository_folder)" "$(advice_if_no_toolkit_fits)" "$@"
    toolkit=${SHORTLIST%% *}
    for candidate in $SHORTLIST; do # finish one that is partly there, sooner than add a second
        if [[ -n $(installed_packages "cuda-nvcc-${candidate/./-}") ]]; then toolkit=$candidate && break; fi
    done
    echo "Chosen:  CUDA $toolkit, out of $(printf '%s\n' "$@" | sort -V | xargs)"
    note_if_newer_than_driver "$toolkit"
    CHOSEN_NVCC=/usr/local/cuda-$toolkit/bin/nvcc
    # Never "cuda" or "cuda-X-Y", which bring a driver, nor "cuda-toolkit", which moves on to versions that may not fit.
    if given minimal; then
        mapfile -t -O "${#PACKAGES[@]}" PACKAGES < <(offered_names "cuda-(nvcc|cudart-dev|cuobjdump|sanitizer)-${toolkit/./-}")
    else
        PACKAGES+=("cuda-toolkit-${toolkit/./-}")
    fi
    # The build finds an older g++ by itself, so the system's default stays as it is.
    if ((${HOST_GCCS%% *} > $(newest_gcc_for "$toolkit"))); then PACKAGES+=("g++-$(gcc_for "$toolkit")"); fi
}

# Stops unless the disks can hold CHANGES, by apt's own figures. Sets SIZES to a description.
need_space_for_changes() {
    local download unpacked advice='Make room, or install less with --minimal.'
    given minimal && advice='Make room.'
    if is_ec2; then advice+=' docs/aws.md shows how to grow the volume.'; fi
    # shellcheck disable=SC2046  # a list of names
    read -r download unpacked < <(preview_apt apt-cache show --no-all-versions $(changed 'add|upgrade') |
        awk '$1 == "Size:" { download += $2 / 2^20 } $1 == "Installed-Size:" { unpacked += $2 / 2^10 } END { printf "%d %d\n", download + 1, unpacked + 1 }')
    SIZES="$download MB to download, $unpacked MB on disk"
    need_space /var/cache/apt "$download" "$advice"
    if [[ $(stat -Lc %d /var/cache/apt) == "$(stat -Lc %d /usr/local)" ]]; then unpacked=$((unpacked + download)); fi
    need_space /usr/local $((unpacked + 300)) "$advice" # DKMS and the lessons' builds need some too
}

install_and_mark() {
    [[ -z $DRIVER_PACKAGES ]] || as_root touch "$SYSROOT$REBOOT_MARK"
    install_packages "$@"
}

plan_packages() {
    local text
    simulate preview_apt install "$@" || stop 1 "apt cannot install $*:"$'\n'"$APT_ERROR"
    refuse_driver_changes
    [[ -n $CHANGES ]] || return 0
    need_space_for_changes
    plan 'Update the package lists' update_lists
    [[ -z $BRANCH_PIN ]] || plan "Hold the driver to branch $DRIVER_BRANCH (the package $BRANCH_PIN)" install_packages "$BRANCH_PIN"
    text="Install packages"$'\n'"$(as_paragraph <<<"$*")"$'\n'"$(changed 'add|upgrade' | wc -l) in all, with what they need: $SIZES"
    AGREED_REMOVALS=$(changed remove | xargs)
    [[ -z $AGREED_REMOVALS ]] || text+=$'\n'"This REMOVES what conflicts with them: $(as_paragraph <<<"$AGREED_REMOVALS")"
    [[ $CHANGES != *'add linux-image-'[0-9]* ]] || text+=$'\n''They bring a newer kernel, which starts at the reboot.'
    plan "$text" install_and_mark "$@"
}

# plan_from_repository WANT_DRIVER WANT_TOOLKIT: each is yes or empty.
plan_from_repository() {
    local toolkits
    if [[ $CUDA_REPO_URL == https:* && ! -s /etc/ssl/certs/ca-certificates.crt ]]; then
        plan 'Update the package lists' update_lists
        plan "Install ca-certificates, without which NVIDIA's server cannot be verified" install_packages ca-certificates
        mend_first
    fi
    start_preview
    HOST_GCCS=$(offered_gccs | xargs)
    mapfile -t toolkits < <(offered_names 'cuda-toolkit-[0-9]+-[0-9]+' | sed 's/cuda-toolkit-//; s/-/./')
    if [[ -n $1 ]]; then
        KEEP_DRIVER=''
        choose_driver "${toolkits[@]}"
        mapfile -t -O "${#PACKAGES[@]}" PACKAGES < <(grep . <<<"$DRIVER_PACKAGES")
    fi
    [[ -z $2 ]] || choose_toolkit "${toolkits[@]}"
    if [[ -z $BRANCH_PIN ]]; then
        plan_driver_pin
    elif [[ -e $DRIVER_PIN ]]; then
        plan "Delete $DRIVER_PIN, which keeps NVIDIA's driver out" remove_files "$DRIVER_PIN"
    fi
    plan_repository
    plan_packages "${PACKAGES[@]}"
    [[ -z $1 ]] || plan_driver_extras
}

# So that both the user's shell and the build take the chosen nvcc, even if an older one comes first on PATH.
plan_path() {
    local folder=${CHOSEN_NVCC%/*} used
    if [[ $folder == /usr/local/cuda*/bin && ! $(type -p nvcc) -ef $CHOSEN_NVCC ]]; then
        plan_file "$PATH_FILE" "$(path_command "$folder")" 'to put nvcc on PATH from the next login' || true
    fi
    need_root
    used=$(find_nvcc) || used=${NVCC:-$CHOSEN_NVCC}
    [[ $used == "$CHOSEN_NVCC" || $used -ef $CHOSEN_NVCC ]] || plan_config "NVCC=$CHOSEN_NVCC"
}

finish_apt_install() {
    note_overrides "NVCC=$CHOSEN_NVCC"
    if [[ -n $CHOSEN_NVCC && ! $(type -p nvcc) -ef $CHOSEN_NVCC ]]; then
        note "make finds nvcc by itself. To type nvcc in this shell too: $(path_command "${CHOSEN_NVCC%/*}")"
    fi
    if [[ -z $GPU_NAMES ]]; then
        finish_without_gpu "$CHOSEN_NVCC"
    elif [[ $DRIVER_STATE == mismatch || $DRIVER_STATE != working && -e $SYSROOT$REBOOT_MARK ]]; then
        [[ -z $CHOSEN_NVCC ]] || build_kernel "$CHOSEN_NVCC" ||
            stop 1 "$CHOSEN_NVCC is installed, but cannot compile: $COMPILE_ERROR. For the cause, reboot and type:" 'make doctor'
        say_reboot_is_due
    elif [[ $DRIVER_STATE == working ]] && given driver-only; then
        echo "The driver works. No kernel ran, since that takes a toolkit. To get one: $(in_checkout install/conda.sh)"
    else
        finish_with_doctor
    fi
}

# Installs whatever is missing of the compiler, the driver and the toolkit.
install_with_apt() {
    local want_driver='' want_toolkit=yes package
    mend_interrupted_dpkg
    if [[ $DRIVER_STATE == absent && -n $GPU_NAMES ]] && ! is_wsl && ! in_container; then
        diagnose_unservable_card
        stop_on_problem 3
        want_driver=yes
    elif [[ $DRIVER_STATE != absent ]]; then
        echo 'The driver is left as it is.'
    fi
    PACKAGES=()
    for package in g++ make; do have "$package" || PACKAGES+=("$package"); done
    given driver-only || find_working_toolkit
    if [[ -n $CHOSEN_NVCC ]] || given driver-only; then
        want_toolkit=''
    elif [[ -z $GPU_NAMES ]] && ! given toolkit; then
        note 'without a GPU the lessons run on the CPU, and need no toolkit. To install one anyway, pass --toolkit X.Y.'
        want_toolkit=''
    fi
    if [[ -n $want_driver$want_toolkit ]]; then
        plan_from_repository "$want_driver" "$want_toolkit"
    elif ((${#PACKAGES[@]})); then
        need_space /usr 400 'Make room.'
        plan 'Update the package lists' update_lists
        plan "Install ${PACKAGES[*]}" install_packages "${PACKAGES[@]}"
    fi
    if [[ -n $CHOSEN_NVCC ]]; then plan_path; else need_root; fi
    if plan_is_empty; then echo 'Nothing to install.'; fi
    carry_out_plan
    end_if_dry_run 'compile and run a kernel, or say that a reboot is due'
    finish_apt_install
}
