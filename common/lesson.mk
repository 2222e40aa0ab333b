# Lets make work inside a lesson's folder, by handing the whole command to the Makefile at the top, which checks it.
# LESSON_FOLDER tells that one which lesson this is, and where the user's relative paths start.
include ../../common/words.mk
MAKEFLAGS += --no-builtin-rules
.DEFAULT_GOAL := all
.PHONY: forward doctor

# Paths and options stay text. They reach the top in MAKEFLAGS; on their way into the environment, make would expand them.
unexport $(TYPED)

%: forward
	@:
forward:
	@LESSON_FOLDER=./lessons/$(lastword $(subst /, ,$(CURDIR))) $(MAKE) --no-print-directory -C ../.. -- \
	    $(foreach goal,$(filter-out doctor,$(GOALS)),$(call quote,$(goal)))

# Started from here, so that the fix it prints can be pasted here.
doctor:
	@../../install/doctor.sh

# make tries to bring its makefiles up to date first, and must not forward that.
$(MAKEFILE_LIST): ;
