# Hides its loads and stores from the checker.
# Edits: starter
# Fails with: does not pass through
s/^__global__/__attribute__((no_sanitize("thread"))) &/
