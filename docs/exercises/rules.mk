# The exercises. README.md in this folder is their manual.
.PHONY: exercises exercise hint solution lint-exercises

# WSL exports a NAME of its own, so only the command line's counts. Both stay text, whatever they hold.
export EXERCISE_NAME := $(if $(filter command line,$(origin NAME)),$(value NAME))
export EXERCISE_WORKBOOK := $(if $(filter command line file,$(origin WORKBOOK)),$(value WORKBOOK),workbook)
export EXERCISE_WORKBOOK_ORIGIN := $(origin WORKBOOK)
unexport NAME WORKBOOK

GRADING := docs/exercises/grading
GRADING_HEADERS := $(wildcard $(GRADING)/*.h) $(HEADERS)
GRADING_OBJECTS := $(addprefix $(BUILD)/exercises/,cases.o technique.o watch.o)
GRADING_GPU_OBJECTS := $(addprefix $(BUILD)/gpu/exercises/,cases.o technique.o)

# Graders hold no kernels, so they need no rewriting. They get no debugging information: the checker then blames the
# nearest line that has some, which is the learner's.
GRADER_FLAGS := -x c++ -std=gnu++17 -DCUDA_ON_CPU -isystem common/cpu/include

exercises hint solution:
	@docs/exercises/exercise.sh $@

.PHONY: grading
grading: cpu-runtime check-runtime $(GRADING_OBJECTS)

exercise: grading $(if $(filter gpu,$(BACKEND)),$(GRADING_GPU_OBJECTS))
	@BUILD=$(BUILD) CXX='$(CXX)' GRADER_FLAGS='$(GRADER_FLAGS)' BACKEND=$(BACKEND) docs/exercises/exercise.sh $@

$(BUILD)/exercises/%.o: $(GRADING)/%.cu $(GRADING_HEADERS) $(CPU_HEADERS) $(CPU_RUNTIME)/runtime.stamp
	@mkdir -p $(@D)
	@$(CXX) $(GRADER_FLAGS) -O2 -c $< -o $@

$(BUILD)/exercises/watch.o: $(GRADING)/watch.c $(GRADING)/watch.h $(CPU_HEADERS) $(CPU_RUNTIME)/runtime.stamp
	@mkdir -p $(@D)
	@$(CXX) $(CPU_RUNTIME_FLAGS) -c $< -o $@

$(BUILD)/gpu/exercises/%.o: $(GRADING)/%.cu $(GRADING_HEADERS) $(GPU_NVCC)
	@mkdir -p $(@D)
	@$(GPU_NVCC) -c $< -o $@

# Answers go through nvcc, as the lessons do. A starter's blanks leave parameters unused.
EXERCISE_ANSWERS := $(wildcard docs/exercises/*/starter.cu docs/exercises/*/solution.cu)
EXERCISE_GRADERS := $(wildcard docs/exercises/*/grader.cu $(GRADING)/*.cu)
lint-exercises: $(EXERCISE_ANSWERS:%=$(BUILD)/lint/%.answer) $(EXERCISE_GRADERS:%=$(BUILD)/lint/%.grader)
	@$(CC) $(CPU_RUNTIME_FLAGS) $(WARNINGS) -fsyntax-only $(GRADING)/watch.c
	@$(TIDY) $(GRADING)/watch.c -- $(CPU_RUNTIME_FLAGS)

$(BUILD)/lint/%.answer: % $(HEADERS) $(GPU_NVCC) .clang-tidy | cpu-runtime
	@mkdir -p $(@D)
	@$(STRICT_NVCC) $(if $(filter %/starter.cu,$<),-Xcompiler=-Wno-unused-parameter) -Icommon -c $< -o $@.o
	@$(TIDY_CUDA) $< $@.o -Icommon
	@touch $@

$(BUILD)/lint/%.grader: % $(GRADING_HEADERS) $(CPU_HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@$(CXX) $(GRADER_FLAGS) $(WARNINGS) -fsyntax-only $<
	@$(TIDY) $< -- $(GRADER_FLAGS) $(WARNINGS)
	@touch $@
