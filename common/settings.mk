# Reads and checks make's variables, and picks the lessons. The scripts in install/ read config.mk through this file too.
SHELL := bash
.DELETE_ON_ERROR:
.PHONY: FORCE
MAKEFLAGS += --no-builtin-rules
include common/words.mk

# From 4.4 on, make expands the command line's variables for every $(shell), to export them. These must stay text.
unexport $(filter FILE ARGS NAME DATA WORKBOOK,$(TYPED))

# What this command asks for, before config.mk adds its defaults.
ASKED_FILE := $(value FILE)
ASKED_LESSON := $(value LESSON)

# Other tools export BUILD and ARCH with meanings of their own, which must not leak in.
BUILD := build
ARCH := $(filter sm_%,$(ARCH))
-include config.mk
include common/trim.mk

# Paths and options stay text: make must not expand a $ in them.
override FILE := $(or $(ASKED_FILE),$(if $(ASKED_LESSON)$(LESSON_FOLDER),,$(value FILE)))
override LESSON := $(or $(ASKED_LESSON),$(notdir $(LESSON_FOLDER)),$(LESSON))
override ARGS := $(value ARGS)
override BACKEND := $(strip $(BACKEND))
export FILE NVCC CCBIN ARCH LAUNCH

ifneq ($(filter clean new,$(GOALS)),)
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
ifneq ($(words $(BUILD))$(filter ~%,$(BUILD)),1)
$(error BUILD=$(BUILD) is not a folder that make can build in: write out its path, with no spaces and no ~)
endif

LESSONS := $(sort $(patsubst lessons/%/main.cu,%,$(wildcard lessons/*/main.cu)))
number_of = $(firstword $(subst _, ,$(1)))
names_of = $(1) $(call number_of,$(1)) $(patsubst 0%,%,$(call number_of,$(1))) $(patsubst $(call number_of,$(1))_%,%,$(1))
LESSON_NAMES := $(foreach lesson,$(LESSONS),$(call names_of,$(lesson)))
CHOSEN := $(if $(LESSON),$(foreach lesson,$(LESSONS),$(if $(filter $(call names_of,$(lesson)),$(LESSON)),$(lesson))),$(LESSONS))

SOURCE_SUFFIXES := cu cuh c cc cpp h
HEADERS := $(wildcard common/*.h)
