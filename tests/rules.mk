# Testing, linting and benchmarking.
include tests/bench/rules.mk
.PHONY: test test-slow lint lint-format lint-shell lint-cuda lint-c

# Without bats 1.7 or later on PATH, one is fetched into build/.
HAS_BATS := $(if $(filter test test-slow,$(GOALS)),$(shell bats --version 2>&1 | grep -E '^Bats (1\.([7-9]|[1-9][0-9])|[2-9])'))
BATS := $(if $(HAS_BATS),bats,$(BUILD)/bats/bin/bats)
$(BUILD)/bats/bin/bats:
	tests/get-bats.sh $(BUILD)/bats

# On the CPU the tests expect an H100, whatever GPU this machine builds for.
test test-slow: override export ARCH :=

TESTS ?= $(wildcard tests/*.bats)
test test-slow: $(filter-out bats,$(BATS)) cpu-runtime $(addprefix $(BUILD)/cpu/,$(LESSONS)) $(addprefix $(BUILD)/check/,$(LESSONS))
test: $(if $(filter gpu,$(SURVEY)),$(addprefix $(BUILD)/gpu/,$(LESSONS)))
	@TEST_BUILD=$(BUILD) tests/run.sh $(BATS) $(TESTS)
test-slow:
	@TEST_BUILD=$(BUILD) tests/run.sh $(BATS) $(wildcard tests/slow/*.bats)

SOURCE_FOLDERS := $(wildcard common lessons install docs tests .ci)
C_FILES = $(shell find $(SOURCE_FOLDERS) -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -name '*.cpp')
SHELL_FILES = .ci/run $(shell find $(SOURCE_FOLDERS) -name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -name '*.sbatch')

lint: lint-format lint-shell lint-cpu lint-cuda lint-c lint-exercises
lint-format:
	@clang-format --dry-run --Werror $(C_FILES)
lint-shell:
	@shellcheck -x $(SHELL_FILES)

WARNINGS := -Wall -Wextra -Wno-missing-field-initializers -Wno-unknown-pragmas -Werror
STRICT_NVCC = $(GPU_NVCC) -Werror all-warnings $(addprefix -Xcompiler=,$(WARNINGS)) -gencode=arch=compute_75,code=sm_75
TIDY = clang-tidy 2> >(grep -v ' generated\.$$' >&2) --quiet
TIDY_CUDA = BUILD=$(BUILD) tests/lint/as_cpp.sh clang-tidy

# Lessons and test programs: nvcc and the host compiler with warnings as errors, for its default GPU and for Hopper.
# Then clang-tidy.
LINT_CUDA := $(wildcard lessons/*/main.cu common/*.cu docs/examples/*/*.cu tests/programs/*.cu tests/bench/[0-9]*.cu)
lint-cuda: $(LINT_CUDA:%=$(BUILD)/lint/%.ok) $(patsubst %,$(BUILD)/lint/%.ok,$(wildcard tests/bench/h100/*.cu) $(ESTIMATE_SOURCES))
$(BUILD)/lint/tests/bench/h100/%: STRICT_NVCC += --extended-lambda
$(BUILD)/lint/tests/estimates/%: STRICT_NVCC += -DTIMED
$(BUILD)/lint/%.cu.ok: %.cu $(RACE_HEADERS) $(wildcard lessons/*/main.cu) .clang-tidy $(GPU_NVCC) | cpu-runtime
	@mkdir -p $(@D)
	@$(STRICT_NVCC) -gencode=arch=compute_90a,code=sm_90a -c $< -o $(@:.ok=.o)
	@$(TIDY_CUDA) $<
	@touch $@

lint-c:
	@for file in $(wildcard docs/examples/*/*.c tests/programs/*.c tests/estimates/score.c); do \
	    flags="-std=gnu11 $(WARNINGS) $(addprefix -isystem ,$(wildcard $(TOOLKIT)/include $(TOOLKIT)/targets/*/include))"; \
	    $(CC) $$flags -fsyntax-only $$file && $(TIDY) $$file -- $$flags || exit; \
	done
