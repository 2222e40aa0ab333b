# Builds CUDA programs to run on the CPU. Paths are relative to the repository's root.
# compile.sh also runs this file on its own, so only the lint targets may use what other makefiles define.
#
#   $(BUILD)/cpu/LESSON        runs a lesson, and estimates its rungs
#   $(BUILD)/profile/LESSON    the same, with nvcc's count of registers, for `make profile`
#   $(BUILD)/check/LESSON      checks it
#   cpu-runtime, profile-runtime, check-runtime    the libraries that compile.sh links a program with

BUILD ?= build
# make's own default is g++, which a machine with only clang does not have.
ifeq ($(origin CXX),default)
CXX := c++
endif
CPU_RUNTIME := $(BUILD)/cpu-runtime
CPU_RUNTIME_FLAGS := -x c -std=gnu11 -O2 -fPIE -ftls-model=local-exec -D_GNU_SOURCE -fno-strict-aliasing -ffp-contract=off -Icommon/cpu/include
CPU_COMPILE = BUILD='$(BUILD)' CXX='$(CXX)' common/cpu/compile.sh
# Other tools export an ARCH of their own. compile.sh reads none, so that a grade cannot depend on it.
CPU_ARCHS = $(filter sm_%,$(ARCH))
CPU_FLAGS = $(CPU_ARCHS:%=-arch=%) --nvcc $(NVCCFLAGS)

CPU_HEADERS := $(shell find common/cpu -name '*.h') common/control_group.h common/csv.h
CPU_TOOLS := $(wildcard common/cpu/*.sh) common/sources.sh $(addprefix $(CPU_RUNTIME)/,choose frontend join)
CPU_SOURCES := $(wildcard common/cpu/*/*.c)
# $(call cpu_objects,FOLDERS)
cpu_objects = $(patsubst common/cpu/%.c,$(CPU_RUNTIME)/objects/%.o,$(wildcard $(1:%=common/cpu/%/*.c)))

.PHONY: cpu-runtime profile-runtime check-runtime FORCE
cpu-runtime: $(CPU_RUNTIME)/fast.a
profile-runtime: $(CPU_RUNTIME)/profile.a
check-runtime: $(CPU_RUNTIME)/check.a

# Each stamp holds a command line, and is touched only when that changes.
$(CPU_RUNTIME)/runtime.stamp: export CPU_SETTINGS = $(CXX) $(CPU_RUNTIME_FLAGS) $(CPU_SOURCES)
$(CPU_RUNTIME)/lessons.stamp: export CPU_SETTINGS = $(CXX) $(CPPFLAGS) $(CXXFLAGS) $(NVCCFLAGS)
$(CPU_RUNTIME)/runtime.stamp $(CPU_RUNTIME)/lessons.stamp: FORCE
	@mkdir -p $(@D)
	@command -v $(firstword $(CXX)) >/dev/null || { echo '$(CXX) was not found. Install g++ or clang, or set CXX.' >&2; exit 2; }
	@settings=$$(echo "$$CPU_SETTINGS" && $(CXX) --version) && \
	    { [ "$$settings" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$settings" >$@; }

# This one holds the generation that lessons play, which several values of ARCH may share.
$(CPU_RUNTIME)/generation.stamp: $(CPU_RUNTIME)/choose FORCE
	@generation=$$($< $(CPU_ARCHS)) && { [ "$$generation" = "$$(cat $@ 2>/dev/null)" ] || echo "$$generation" >$@; }

# Each file appears whole or not at all, since two commands may be building it at once.
$(CPU_RUNTIME)/objects/%.o: common/cpu/%.c $(CPU_HEADERS) $(CPU_RUNTIME)/runtime.stamp
	@mkdir -p $(@D)
	@$(CXX) $(CPU_RUNTIME_FLAGS) $(if $(filter %/indices.c,$<),-gdwarf-4) -pipe -c $< -o $@.$$$$ && mv $@.$$$$ $@

$(CPU_RUNTIME)/choose: $(call cpu_objects,base choose)
$(CPU_RUNTIME)/frontend: $(call cpu_objects,base frontend)
$(CPU_RUNTIME)/join: $(call cpu_objects,base join)
$(CPU_RUNTIME)/choose $(CPU_RUNTIME)/frontend $(CPU_RUNTIME)/join:
	@TMPDIR=$(@D) $(CXX) $^ -lrt -o $@.$$$$ && mv $@.$$$$ $@

$(CPU_RUNTIME)/fast.a: $(call cpu_objects,base runtime libraries) | $(CPU_TOOLS)
$(CPU_RUNTIME)/profile.a: $(call cpu_objects,base runtime libraries profile estimate) | $(CPU_TOOLS)
$(CPU_RUNTIME)/check.a: $(call cpu_objects,base runtime libraries check profile) | $(CPU_TOOLS)
$(CPU_RUNTIME)/fast.a $(CPU_RUNTIME)/profile.a $(CPU_RUNTIME)/check.a:
	@$(AR) qcs $@.$$$$ $^ && mv $@.$$$$ $@

CPU_LESSON_NEEDS := $(wildcard common/*.h) $(CPU_HEADERS) $(CPU_TOOLS) $(CPU_RUNTIME)/lessons.stamp $(CPU_RUNTIME)/generation.stamp

$(BUILD)/cpu/%: lessons/%/main.cu $(CPU_LESSON_NEEDS) $(CPU_RUNTIME)/profile.a
	@$(CPU_COMPILE) profile $< $@ $(CPPFLAGS) $(CXXFLAGS) $(CPU_FLAGS)

$(BUILD)/profile/%: lessons/%/main.cu $(CPU_LESSON_NEEDS) $(CPU_RUNTIME)/profile.a
	@ASK_NVCC=1 $(CPU_COMPILE) profile $< $@ $(CPPFLAGS) $(CXXFLAGS) $(CPU_FLAGS)

$(BUILD)/check/%: lessons/%/main.cu $(CPU_LESSON_NEEDS) $(CPU_RUNTIME)/check.a
	@ASK_NVCC=1 $(CPU_COMPILE) check $< $@ $(CPPFLAGS) $(CXXFLAGS) $(CPU_FLAGS)

.PHONY: bench-cpu lint-cpu lint-cpu-headers lint-cpu-programs

bench-cpu: cpu-runtime check-runtime
	@for mode in fast check; do \
	    echo "== $$mode" && $(CPU_COMPILE) $$mode tests/bench/cpu.cu $(CPU_RUNTIME)/bench && $(CPU_RUNTIME)/bench || exit; \
	done

CPU_WARNINGS := -Wall -Wextra -Wno-missing-field-initializers -Werror
CPU_PUBLIC_HEADERS := $(wildcard $(addprefix common/cpu/include/,*.h cooperative_groups/*.h nvtx3/*.h))
CPU_HEADER_FLAGS := -x c++ -std=gnu++17 -Icommon/cpu/include $(addprefix -include ,$(CPU_PUBLIC_HEADERS))
lint-cpu: $(CPU_SOURCES:%=$(BUILD)/lint/%.ok) lint-cpu-headers lint-cpu-programs

$(BUILD)/lint/common/cpu/%.c.ok: common/cpu/%.c $(CPU_HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@for compiler in gcc clang; do $$compiler $(CPU_RUNTIME_FLAGS) $(CPU_WARNINGS) -fsyntax-only $< || exit; done
	@$(TIDY) $< -- $(CPU_RUNTIME_FLAGS)
	@touch $@

# Programs see these as system headers, in which compilers keep quiet, so they are also compiled on their own.
lint-cpu-headers:
	@for mode in -UCUDA_ON_CPU_CHECK -DCUDA_ON_CPU_CHECK -DCUDA_CPU_TRACED -DCUDA_CPU_OUTLINE; do \
	    g++ $(CPU_HEADER_FLAGS) $(CPU_WARNINGS) $$mode -fsyntax-only /dev/null && \
	    clang++ $(CPU_HEADER_FLAGS) $(CPU_WARNINGS) $$mode -fsyntax-only /dev/null || exit; \
	done
	@$(TIDY) common/cpu/include/cuda.h -- $(CPU_HEADER_FLAGS) -Wno-pragma-once-outside-header

lint-cpu-programs: cpu-runtime
	@for compiler in g++ clang++; do for program in tests/cpu/*.cu tests/cpu/{books,several}/*.cu tests/cpu/conformance/main.cu tests/bench/cpu.cu; do \
	    BUILD='$(BUILD)' tests/lint/as_cpp.sh $$compiler $$program $(CPU_WARNINGS) || exit; \
	done; done
	@$(CXX) -fsyntax-only $(CPU_WARNINGS) -DCUDA_CPU_PLAIN -Icommon/cpu/include tests/cpu/several/*.cpp -x c tests/cpu/several/*.c
