# Records the start only in its first call.
# Fails with: counts the older work
s/cudaEvent_t start, stop;/static cudaEvent_t start, stop;\n    bool is_first = !start;/
s/CHECK(cudaEvent\(Create(&\|Record(\)start/if (is_first) &/
/Destroy(start)/d
