# Every thread still prints.
s/if (i < n)/printf("thread %d\\n", i); &/
