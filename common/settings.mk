# Reads and checks make's variables, and picks the lessons. The scripts in install/ read config.mk through this file too.
SHELL := bash
.DELETE_ON_ERROR:
.PHONY: FORCE
MAKEFLAGS += --no-builtin-rules
quote = '$(subst ','\'',$(1))'

# Other tools export BUILD and ARCH with meanings of their own, which must not leak in.
BUILD := build
ARCH := $(filter sm_%,$(ARCH))
-include config.mk
include common/trim.mk

# Paths and options stay text: make must not expand a $ in them.
override FILE := $(value FILE)
override ARGS := $(value ARGS)
override BACKEND := $(strip $(BACKEND))
export FILE NVCC CCBIN ARCH LAUNCH

GOALS := $(or $(MAKECMDGOALS),all)
ifneq ($(filter clean,$(GOALS)),)
.NOTPARALLEL:
else ifeq ($(words $(GOALS))$(filter --jobserver%,$(shell echo "$$MAKEFLAGS")),1)
# A few jobs at once, and no more: this may be a cluster's shared head node.
MAKEFLAGS += -j$(or $(filter 1 2 3,$(shell nproc)),4)
endif

ifneq ($(filter-out gpu cpu,$(BACKEND))$(word 2,$(BACKEND)),)
$(error BACKEND=$(BACKEND) is not a back end: use gpu or cpu)
endif
ifneq ($(shell printf '%s\n' $(foreach arch,$(ARCH),$(call quote,$(arch))) | grep -Evx '(sm_[0-9]{2,3}[af]?)?'),)
$(error ARCH=$(ARCH) is not a GPU architecture: write it as in ARCH=sm_86)
endif

ifneq ($(FILE),)
# From a lesson's folder, a relative path starts there. LESSON_FOLDER comes from lesson.mk.
override FILE := $(shell cd "$${LESSON_FOLDER:-.}" && realpath -sm -- $(call quote,$(FILE)))
ifeq ($(shell test -f $(call quote,$(FILE)) && echo found),)
$(error FILE: there is no file $(FILE))
endif
endif

LESSONS := $(sort $(patsubst lessons/%/main.cu,%,$(wildcard lessons/*/main.cu)))
number_of = $(firstword $(subst _, ,$(1)))
names_of = $(1) $(call number_of,$(1)) $(patsubst 0%,%,$(call number_of,$(1))) $(patsubst $(call number_of,$(1))_%,%,$(1))
CHOSEN := $(if $(LESSON),$(foreach lesson,$(LESSONS),$(if $(filter $(call names_of,$(lesson)),$(LESSON)),$(lesson))),$(LESSONS))
UNKNOWN := $(filter-out $(foreach lesson,$(LESSONS),$(call names_of,$(lesson))),$(LESSON))
ifneq ($(UNKNOWN),)
$(error there is no lesson '$(UNKNOWN)'. Choose from: $(LESSONS))
endif

HEADERS := $(wildcard common/*.h)
