# Stops a command that would not do what it seems to ask, before any work. Left to itself, make takes the mine.cu of
# `make check mine.cu` for a second goal, and ignores a variable that no rule reads.

# A command is whatever some makefile of ours lists after .PHONY.
RULE_FILES := Makefile $(foreach folder,common tests,$(wildcard $(folder)/*.mk $(folder)/*/*.mk))
COMMANDS := $(shell sed -n 's/^\.PHONY://p' $(RULE_FILES))
LESSON_COMMANDS := all run check profile bench bench-sweep report new help

# The variables that say what to work on, and the goals that heed each.
SUBJECTS := FILE LESSON NAME DATA TESTS
GOALS_FOR_FILE := all run check profile new $(BUILD)/%
GOALS_FOR_LESSON := $(filter-out new help,$(LESSON_COMMANDS)) bench-file $(BUILD)/%
GOALS_FOR_NAME := exercise hint solution
GOALS_FOR_DATA := report
GOALS_FOR_TESTS := test

# The other variables that a command line may set: ours, and those for the programs that make starts.
SETTINGS := ARGS BACKEND ARCH NVCC CCBIN LAUNCH NVCCFLAGS WORKBOOK BUILD CC CXX AR CPPFLAGS CXXFLAGS
PASSED_ON := CUDA_% NVCC_% SLURM_% LD_% LC_% LANG HOME PATH TMPDIR SLOW_CACHE COURSE_SYSROOT

EXERCISES := $(notdir $(patsubst %/starter.cu,%,$(wildcard lessons/exercises/*/starter.cu)))
is_source = $(filter $(addprefix %.,$(SOURCE_SUFFIXES)),$(1))
is_target = $(and $(filter $(BUILD)/%,$(1)),$(if $(call is_source,$(1))$(wildcard $(1)/.),,yes))

# $(call path_is,-f,PATH): as test(1) sees it, from the folder where make was typed.
path_is = $(shell cd "$${LESSON_FOLDER:-.}" && test $(1) $(call quote,$(2)) && echo yes)

# Another project's makefile hands down variables of its own, which are no mistake.
BY_HAND := $(filter $(if $(LESSON_FOLDER),1,0),$(MAKELEVEL))

# These goals give no verdict on a program, so no subject can mislead them.
TYPED_SUBJECTS := $(if $(filter-out clean doctor help exercises,$(GOALS)),$(filter $(SUBJECTS),$(TYPED)))

STRAY := $(strip $(foreach goal,$(filter-out $(COMMANDS),$(GOALS)),$(if $(call is_target,$(goal)),,$(goal))))
UNKNOWN := $(firstword $(if $(BY_HAND),$(filter-out $(SUBJECTS) $(SETTINGS) $(PASSED_ON),$(TYPED))))
EMPTY := $(firstword $(foreach name,$(TYPED_SUBJECTS),$(if $(strip $(value $(name))),,$(name))))
UNHEEDED := $(firstword $(foreach name,$(TYPED_SUBJECTS),$(if $(filter $(GOALS_FOR_$(name)),$(GOALS)),,$(name))))
NO_LESSON := $(filter-out $(LESSON_NAMES),$(LESSON))
TOP_ONLY := $(firstword $(if $(LESSON_FOLDER),$(filter-out $(LESSON_COMMANDS),$(GOALS))))

# The exercises ignore the environment's NAME, since WSL sets one. An exercise's name there can only be the learner's.
NAME_IN_FRONT := $(and $(filter $(GOALS_FOR_NAME),$(GOALS)),$(filter environment,$(origin NAME)),$(filter $(EXERCISES),$(value NAME)))

# FILE is one path, which may have spaces, or else the names of several files.
FILES := $(if $(word 2,$(FILE)),$(if $(call path_is,-e,$(FILE)),,$(strip $(foreach name,$(FILE),$(if $(call path_is,-f,$(name)),$(name))))))
NO_FILE := $(if $(FILES),$(firstword $(filter-out $(FILES),$(FILE))),$(and $(FILE),$(if $(call path_is,-e,$(FILE)),,$(FILE))))

# FAULT says what is wrong, and WORDS are those that stand in the wrong place.
FAULT :=
WORDS :=
ifneq ($(STRAY),)
FAULT := '$(STRAY)' is not a command
WORDS := $(STRAY)
else ifneq ($(UNKNOWN),)
FAULT := there is no variable $(UNKNOWN)
WORDS := $(value $(UNKNOWN))
else ifneq ($(EMPTY),)
FAULT := nothing follows $(EMPTY)=
else ifneq ($(UNHEEDED),)
FAULT := 'make $(GOALS)' takes no $(UNHEEDED)
WORDS := $(value $(UNHEEDED))
else ifneq ($(NAME_IN_FRONT),)
FAULT := NAME counts only after the word make
WORDS := $(NAME_IN_FRONT)
else ifneq ($(and $(ASKED_FILE),$(ASKED_LESSON)),)
FAULT := FILE and LESSON do not go together
WORDS := $(FILE)
else ifneq ($(NO_LESSON),)
FAULT := there is no lesson '$(NO_LESSON)' among $(LESSONS)
WORDS := $(LESSON)
else ifneq ($(if $(filter new,$(GOALS)),,$(NO_FILE)),)
FAULT := there is no file $(NO_FILE)
WORDS := $(if $(call is_source,$(FILE)),,$(FILE))
else ifneq ($(TOP_ONLY),)
$(error 'make $(TOP_ONLY)' is not a command of one lesson. Type 'cd ../..' first, for the top of the checkout)
endif

ifneq ($(FAULT),)
include common/refusal.mk
endif

FILE_AS_GIVEN := $(FILE)
ifneq ($(FILES),)
override FILE := $(filter /%,$(FILES)) $(addprefix $(or $(LESSON_FOLDER),.)/,$(filter-out /%,$(FILES)))
else ifneq ($(FILE),)
override FILE := $(shell cd "$${LESSON_FOLDER:-.}" && realpath -sm -- $(call quote,$(FILE)))
endif
