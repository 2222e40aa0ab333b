# Ends make with request.mk's FAULT, and shows the command that works on what its WORDS name.

# $(call assign,NAME,VALUE): as it must be typed.
assign = $(1)=$(if $(word 2,$(2)),$(call quote,$(2)),$(shell printf %q $(call quote,$(2))))
as_typed = $(foreach name,$(filter $(1),$(TYPED)),$(call assign,$(name),$(value $(name))))

# $(call goal_among,GOALS): the one that was typed, or else the first.
goal_among = $(firstword $(filter $(1),$(GOALS)) $(1))

# What the words could be.
LAST_PARTS := $(notdir $(WORDS:/=))
AS_LESSONS := $(if $(filter-out $(LESSON_NAMES),$(LAST_PARTS)),,$(LAST_PARTS))
AS_EXERCISE := $(filter $(EXERCISES),$(basename $(LAST_PARTS)))
AS_FILE := $(if $(call path_is,-f,$(WORDS).cu),$(WORDS).cu,$(if $(call is_source,$(WORDS))$(call path_is,-f,$(WORDS)),$(WORDS)))
AS_ARGS := $(and $(filter run check profile,$(GOALS)),$(STRAY),$(if $(call is_source,$(STRAY)),,yes), \
    $(filter FILE ARGS,$(TYPED))$(filter -%,$(STRAY)))
CAPITALS := $(shell tr a-z A-Z <<<$(call quote,$(UNKNOWN)))
AS_SETTING := $(if $(STRAY),,$(filter $(SETTINGS),$(CAPITALS) $(CAPITALS)S))

KEPT := $(SETTINGS) $(PASSED_ON)
ifneq ($(AS_SETTING),)
MEANT := $(GOALS) $(call assign,$(AS_SETTING),$(WORDS))
KEPT += $(SUBJECTS)
else ifneq ($(AS_ARGS),)
MEANT := $(call goal_among,run check profile) $(call assign,ARGS,$(if $(ARGS),$(ARGS) )$(WORDS))
KEPT := $(filter-out ARGS,$(KEPT)) FILE LESSON
else ifneq ($(and $(UNKNOWN),$(TYPED_SUBJECTS)),)
MEANT :=
else ifneq ($(filter new,$(GOALS)),)
MEANT := new $(call assign,FILE,$(if $(AS_LESSONS),mine,$(or $(WORDS:.cu=),mine)).cu)
else ifneq ($(and $(AS_EXERCISE),$(filter $(GOALS_FOR_NAME),$(GOALS))$(if $(AS_LESSONS)$(AS_FILE),,only)),)
MEANT := $(call goal_among,$(GOALS_FOR_NAME)) $(call assign,NAME,$(firstword $(AS_EXERCISE)))
else ifneq ($(filter %.bats,$(WORDS)),)
MEANT := test $(call assign,TESTS,$(WORDS))
else ifneq ($(and $(filter report,$(GOALS)),$(call path_is,-d,$(WORDS))),)
MEANT := report $(call assign,DATA,$(WORDS))
else ifneq ($(AS_FILE),)
MEANT := $(call goal_among,check run profile all) $(call assign,FILE,$(AS_FILE))
else ifneq ($(filter $(GOALS_FOR_NAME) exercises,$(GOALS)),)
MEANT := exercises
else ifneq ($(AS_LESSONS),)
MEANT := $(call goal_among,run $(LESSON_COMMANDS)) $(call assign,LESSON,$(strip $(if $(STRAY),$(ASKED_LESSON)) $(AS_LESSONS)))
else ifeq ($(EMPTY),FILE)
MEANT := $(call goal_among,check run profile all) FILE=mine.cu
else
MEANT :=
endif

ifeq ($(MEANT),)
$(error $(FAULT). 'make help' shows what to type)
endif

WAY_UP := $(if $(and $(LESSON_FOLDER),$(filter-out $(LESSON_COMMANDS),$(firstword $(MEANT)))),cd ../.. && )
define REFUSAL
$(FAULT). Did you mean this?

    $(WAY_UP)make $(MEANT)$(if $(filter $(KEPT),$(TYPED)), $(call as_typed,$(KEPT)))

Nothing was done
endef
$(error $(REFUSAL))
