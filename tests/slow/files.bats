#!/usr/bin/env bats
# The learner's own files, where they are too large for tests/files.bats.
load ../helpers
load ../lessons

@test "a file over 4 GiB is counted exactly" {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR"
    counts_past_4_gib cpu
}
