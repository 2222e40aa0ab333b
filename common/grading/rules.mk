# Grades the exercises in lessons/exercises/. docs/exercises.md is their manual.
.PHONY: exercises exercise hint solution lint-exercises

# WSL exports a NAME of its own, so only the command line's counts. Both stay text, whatever they hold.
export EXERCISE_NAME := $(if $(filter command line,$(origin NAME)),$(value NAME))
export EXERCISE_WORKBOOK := $(if $(filter command line file,$(origin WORKBOOK)),$(value WORKBOOK),workbook)
export EXERCISE_WORKBOOK_ORIGIN := $(origin WORKBOOK)
unexport NAME WORKBOOK

GRADING := common/grading
GRADING_HEADERS := $(wildcard $(GRADING)/*.h $(GRADING)/*/*.h) $(HEADERS)
GRADING_SOURCES := $(wildcard $(GRADING)/*.cu) $(GRADING)/report.c
# $(call grading_objects,FOLDER,SOURCES)
grading_objects = $(patsubst $(GRADING)/%,$(BUILD)/$(1)/%.o,$(2))
GRADING_CPU_OBJECTS := $(call grading_objects,exercises/objects,$(GRADING_SOURCES) $(wildcard $(GRADING)/listeners/*.c))
GRADING_GPU_OBJECTS := $(call grading_objects,gpu/exercises,$(GRADING_SOURCES) $(GRADING)/unwatched.c)
JUDGE_OBJECTS := $(call grading_objects,exercises/objects,$(wildcard $(GRADING)/judge/*.c)) $(call cpu_objects,base)

# Graders hold no kernels, so they need no front end. They get no debugging information: the checker then blames the
# nearest line that has some, which is the learner's.
GRADER_FLAGS := -x c++ -std=gnu++17 -O2 -DCUDA_ON_CPU -isystem common/cpu/include

exercises hint solution:
	@$(GRADING)/exercise.sh $@

.PHONY: grading
grading: cpu-runtime check-runtime $(GRADING_CPU_OBJECTS) $(BUILD)/exercises/judge $(BUILD)/exercises/estimates/stamp

exercise: grading $(if $(filter gpu,$(BACKEND)),$(GRADING_GPU_OBJECTS))
	@BUILD=$(BUILD) BACKEND=$(BACKEND) CXX='$(CXX)' COMPILE_GRADER='$(CXX) $(GRADER_FLAGS)' \
	    GRADING_CPU_OBJECTS='$(GRADING_CPU_OBJECTS)' GRADING_GPU_OBJECTS='$(GRADING_GPU_OBJECTS)' \
	    $(GRADING)/exercise.sh $@

# $(call grading_file,COMMAND): the file appears whole or not at all, since two gradings may be building it at once.
grading_file = mkdir -p $(@D) && TMPDIR=$(@D) $(1) -o $@.$$$$ && mv $@.$$$$ $@

$(BUILD)/exercises/objects/%.cu.o: $(GRADING)/%.cu $(GRADING_HEADERS) $(CPU_HEADERS) $(CPU_RUNTIME)/runtime.stamp
	@$(call grading_file,$(CXX) $(GRADER_FLAGS) -c $<)

$(BUILD)/exercises/objects/%.c.o: $(GRADING)/%.c $(GRADING_HEADERS) $(CPU_HEADERS) $(CPU_RUNTIME)/runtime.stamp
	@$(call grading_file,$(CXX) $(CPU_RUNTIME_FLAGS) -c $<)

$(BUILD)/exercises/judge: $(JUDGE_OBJECTS)
	@$(call grading_file,$(CXX) $^ -lrt)

# The solutions' estimates lie beside this, and grade.sh works out afresh any that is older.
$(BUILD)/exercises/estimates/stamp: $(CPU_RUNTIME)/profile.a $(CPU_TOOLS) $(GRADING_CPU_OBJECTS) $(GRADING)/grade.sh \
                                    $(wildcard lessons/exercises/*/solution.cu lessons/exercises/*/grader.cu)
	@mkdir -p $(@D) && touch $@

$(BUILD)/gpu/exercises/%.o: $(GRADING)/% $(GRADING_HEADERS) $(GPU_NVCC)
	@$(call grading_file,$(GPU_NVCC) -c $<)

# Answers go through nvcc, as the lessons do. A starter's blanks leave parameters unused.
EXERCISE_ANSWERS := $(wildcard lessons/exercises/*/starter.cu lessons/exercises/*/solution.cu)
EXERCISE_GRADERS := $(wildcard lessons/exercises/*/grader.cu $(GRADING)/*.cu $(GRADING)/*.c $(GRADING)/*/*.c)
lint-exercises: $(EXERCISE_ANSWERS:%=$(BUILD)/lint/%.answer) $(EXERCISE_GRADERS:%=$(BUILD)/lint/%.grader)

$(BUILD)/lint/%.answer: % $(HEADERS) $(GPU_NVCC) .clang-tidy | cpu-runtime
	@mkdir -p $(@D)
	@$(STRICT_NVCC) $(if $(filter %/starter.cu,$<),-Xcompiler=-Wno-unused-parameter) -Icommon -c $< -o $@.o
	@$(TIDY_CUDA) $< -Icommon
	@touch $@

$(BUILD)/lint/%.c.grader: GRADER_FLAGS = $(CPU_RUNTIME_FLAGS)
$(BUILD)/lint/%.grader: % $(GRADING_HEADERS) $(CPU_HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@$(CXX) $(GRADER_FLAGS) $(WARNINGS) -fsyntax-only $<
	@$(TIDY) $< -- $(GRADER_FLAGS) $(WARNINGS)
	@touch $@
