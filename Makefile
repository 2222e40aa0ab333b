# `make help` lists the commands. Choices for this machine go in config.mk, which Git ignores.
.DEFAULT_GOAL := all
include common/settings.mk
include common/request.mk

# Before anything is written there, which gpu.mk does as it is read.
CLAIM_BUILD := $(if $(filter-out clean help doctor new,$(GOALS)),common/build_folder.sh claim $(call quote,$(BUILD)))
$(shell $(CLAIM_BUILD))

include common/gpu.mk
include common/cpu/rules.mk
include common/file.mk
include tests/rules.mk
include common/grading/rules.mk
include common/report/rules.mk

define HELP
make run        build what is missing and run the lessons in order, on the CPU if no GPU is usable
make all        only build
make check      hunt for bugs: the CPU checker, or compute-sanitizer with BACKEND=gpu
make profile    estimate each kernel's time on an H100, and what limits it; or Nsight Compute with BACKEND=gpu
make new        write a short, whole CUDA program to start from: FILE=mine.cu
make exercises  list the exercises, with your progress
make exercise   start or grade one: NAME=transpose, or else the first that is unsolved
make hint       show its next hint (make solution: a worked answer)
make bench      race cuBLAS and CUB, into build/bench.csv (also bench-sweep, bench-file, bench-cpu)
make report     run the lessons and draw their results, into build/report/ (DATA=folder: only draw)
make doctor     find out why a GPU does not work
make test       run the test suite (test-slow: the installers and other toolkits)
make lint       check formatting and warnings
make dist       pack the source into build/
make clean      remove what make has put in build/

LESSON=05       one lesson, by number, name or both     FILE=mine.cu    your own program instead
ARGS='--help'   options for the program                 BACKEND=gpu|cpu insist on one; never falls back
ARCH=sm_86      build for this GPU; on the CPU, play it NVCC=PATH       use this compiler
LAUNCH='srun'   start each program through this         CCBIN=g++-12    nvcc's host compiler
endef

.PHONY: all run check profile new doctor dist clean help

# $(call programs,KIND): the chosen lessons' programs, or FILE's. KIND is gpu, cpu, check or profile.
programs = $(addprefix $(BUILD)/$(1)/,$(if $(FILE),file/program,$(CHOSEN)))

# $(call run_each,PROGRAMS,PREFIX): runs all of them, in the folder where make was typed, and fails if any failed.
# Bad usage (2) and a missing GPU (3) would only repeat, so they end the run.
define run_each
root=$$PWD; cd "$${LESSON_FOLDER:-.}" || exit; failed=0; \
for program in $(1); do \
    [[ $$program == /* ]] || program=$$root/$$program; \
    $(2) "$$program" $(ARGS) || failed=$$?; \
    ((failed < 2 || failed > 3)) || break; \
done; exit $$failed
endef

# $(call run_chosen,KIND,PREFIX) runs the lessons or FILE, once $(call needs,KIND) is built.
ifeq ($(FILE),)
needs = $(call programs,$(1))
run_chosen = $(call run_each,$(call programs,$(1)),$(2))
else
needs = $(FILE_NEEDS_$(1))
run_chosen = $(call build_file,$(1)); $(call run_each,"$$own/program",$(2))
endif

all: $(if $(CAN_BUILD_GPU),$(call programs,gpu)) $(if $(filter cpu,$(ROUTE)),$(call programs,cpu))

run: $(call needs,$(ROUTE))
ifeq ($(ROUTE)$(BACKEND),cpu)
	@$(CPU_NOTICE)
endif
	@$(call run_chosen,$(ROUTE),$(if $(filter gpu,$(ROUTE)),$(LAUNCH)))

ifeq ($(BACKEND),gpu)
check profile: $(call needs,gpu)
	@$(call run_chosen,gpu,$(LAUNCH) "$$root/common/inspect.sh" $@ $(if $(FILE),file,lesson))
else
check: $(call needs,check)
	@$(call run_chosen,check)
profile: $(call needs,profile)
	@$(call run_chosen,profile,CUDA_CPU_PROFILE=1)
endif

new:
	@root=$$PWD; cd "$${LESSON_FOLDER:-.}" && "$$root/common/new.sh" $(call quote,$(FILE_AS_GIVEN))

doctor:
	@install/doctor.sh

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/cuda-course.tar.gz --owner=0 --group=0 --sort=name --transform 's,^,cuda-course/,S' \
	    Makefile README.md $(SOURCE_FOLDERS) .github .clang-format .clang-tidy .gitattributes .gitignore

# A goal that follows, as in `make clean run`, needs the claim and the survey back.
clean:
	@common/build_folder.sh clean $(call quote,$(BUILD)) $(SOURCE_SUFFIXES)
	@$(CLAIM_BUILD)
	@$(if $(SURVEY),$(SURVEY_COMMAND) >/dev/null)

help:
	@$(info $(HELP)):
