#!/usr/bin/env bats
# Each walkthrough's "Break it" section is true. The edit, the command and the message all come from the page: they are
# its diff, sh and text blocks.
load ../helpers
load ../lessons

setup() {
    copy_course "$BATS_TEST_TMPDIR/course"
    cd "$BATS_TEST_TMPDIR/course" || return
    export NVCC=/nonexistent # most readers have none, and it would double the time
    export BACKEND=cpu CUDA_CPU_CORES=2 # how often a race is seen follows the number of cores
}

section() { awk '/^## / { inside = $0 == "## Break it" } inside' "$1/README.md"; }

# block LESSON_FOLDER LANGUAGE: the lines of that block, which must be there.
block() { section "$1" | awk -v fence='```'"$2" '/^```/ { inside = $0 == fence; next } inside' | grep .; }

# Makes the edit. It must fit in exactly one place, inside a function that the page names.
edit() {
    local source change old new before function
    source=$(<"$1/main.cu")
    change=$(block "$1" diff)
    old=$(sed -n 's/^[- ]//p' <<<"$change")
    new=$(sed -n 's/^[+ ]//p' <<<"$change")
    [[ $source == *"$old"* && $source != *"$old"*"$old"* ]]
    before=${source%%"$old"*}
    function=$(sed -nE 's/^[a-z_].* \**(\w+)\(.*/\1/p' <<<"$before${old%%\{*}" | tail -n 1)
    [[ $(section "$1") == *"\`$function\`"* ]]
    printf '%s\n' "$before$new${source#*"$old"}" >"$1/main.cu"
}

breaks_as_shown() {
    local command message said status=0
    edit "$1"
    command=$(block "$1" sh)
    message=$(block "$1" text)
    said=$(bash -c "$command" 2>&1) || status=$?
    if ((status == 0)) || [[ $'\n'$said$'\n' != *$'\n'"$message"$'\n'* ]]; then
        printf '%s shows:\n%s\nbut the command ends with status %s, and prints:\n%s\n' "$1/README.md" "$message" "$status" "$said"
        return 1
    fi
}

@test "each walkthrough's edit fails its command, with the very message that the page shows" {
    make -s cpu-runtime check-runtime
    printf '%s\n' lessons/[0-9]* | in_parallel breaks_as_shown
}
