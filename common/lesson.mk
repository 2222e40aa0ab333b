# Lets make work inside a lesson's folder, by handing the job to the Makefile at the top.
# LESSON_FOLDER tells that one where the user's relative paths start.
FORWARDED := all run check profile bench bench-sweep report help
.PHONY: $(FORWARDED) doctor

# Paths and options stay text: make must not expand a $ in them.
override FILE := $(value FILE)
override ARGS := $(value ARGS)
override DATA := $(value DATA)

$(FORWARDED):
	@LESSON_FOLDER=$$PWD $(MAKE) --no-print-directory -C ../.. $@ LESSON=$(lastword $(subst /, ,$(CURDIR)))

# Started from here, so that the fix it prints can be pasted here.
doctor:
	@../../install/doctor.sh

.DEFAULT:
	$(error 'make $@' is not a command of one lesson. Type 'cd ../..' first, for the top of the checkout)
