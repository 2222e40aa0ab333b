# make bench races the lessons against cuBLAS and CUB; make bench-sweep does so at sizes that nobody tuned for.
.PHONY: bench bench-sweep bench-file bench-predictions bench-h100 bench-estimates
RACES := $(addprefix $(BUILD)/bench/,$(filter $(notdir $(basename $(wildcard tests/bench/[0-9]*.cu))),$(CHOSEN)))
RACES += $(if $(filter %sgemm,$(RACES)),$(BUILD)/bench/no_flags)
# The races must find cuBLAS at run time too, on a cluster's node that has loaded no module.
TOOLKIT = $(shell NVCC=$(call quote,$(NVCC)) && source common/toolchain.sh && dirname "$$(find_nvcc)")/..
CUBLAS = -lcublas -Xlinker $(call quote,-rpath=$(TOOLKIT)/lib64:$(TOOLKIT)/lib)
RACE_HEADERS := $(wildcard tests/bench/*.h) $(HEADERS)

$(BUILD)/bench/%: tests/bench/%.cu lessons/%/main.cu $(RACE_HEADERS) $(GPU_NVCC)
	@mkdir -p $(@D)
	$(GPU_NVCC) $< -o $@ $(CUBLAS)

# Lesson 13 as bare nvcc builds it. Told that the GPU is elsewhere, the survey adds no architecture.
$(BUILD)/bench/no_flags: tests/bench/13_sgemm.cu lessons/13_sgemm/main.cu $(RACE_HEADERS) $(GPU_NVCC)
	@ARCH= LAUNCH=elsewhere common/toolchain.sh $(@D)/bare >/dev/null
	$(@D)/bare/nvcc -DBUILT_WITHOUT_FLAGS $< -o $@ $(CUBLAS)

# Without a GPU, say so before compiling anything.
NEEDS_GPU = $(if $(filter gpu,$(SURVEY)),,{ cat $(BUILD)/gpu/no-gpu.txt; echo 'make $@ needs a GPU.'; } >&2; exit 3)
bench bench-sweep: $(if $(filter gpu,$(SURVEY)),$(RACES))
	$(if $(RACES),,$(error only lessons 03 and later have a race))
	@$(NEEDS_GPU)
	@set -o pipefail; { \
	    echo lesson,case,peer,rung,ms,peer_ms,speedup; \
	    for race in $^; do $(LAUNCH) $$race $(if $(filter bench-sweep,$@),--sweep) || exit; done; \
	} | tee $(BUILD)/$@.part
	@mv $(BUILD)/$@.part $(BUILD)/$@.csv

bench-file: $(BUILD)/gpu/07_histogram
	@$(LAUNCH) tests/bench/file.sh $< $(BUILD) | tee $(BUILD)/$@.csv; exit $${PIPESTATUS[0]}

# make bench-predictions records what the walkthroughs ask their reader to predict. Some of that takes an edit.
EDIT_no_restrict := s/__restrict__ //g
EDIT_no_padding := s/PADDING = [0-9]/PADDING = 0/
EDIT_spills := s/BLOCKS_AN_SM = 3/BLOCKS_AN_SM = 8/
EDITED := $(addprefix $(BUILD)/bench/edited/,no_restrict/05_vecadd no_padding/08_matmul spills/08_matmul no_padding/09_tensor_cores)

$(BUILD)/bench/edited/%: $(wildcard lessons/*/main.cu) $(HEADERS) $(GPU_NVCC)
	@mkdir -p $(@D)
	sed '$(EDIT_$(*D))' lessons/$(*F)/main.cu >$@.cu
	$(GPU_NVCC) -Ilessons/$(*F) $@.cu -o $@

bench-predictions: $(if $(filter gpu,$(SURVEY)),$(EDITED) $(addprefix $(BUILD)/gpu/,05_vecadd 07_histogram 08_matmul))
	@$(NEEDS_GPU)
	@$(LAUNCH) tests/bench/predictions.sh $(BUILD) | tee $(BUILD)/predictions.txt; exit $${PIPESTATUS[0]}

# On an H100, make bench-h100 measures what common/cpu/estimate/h100.h and tests/estimates/h100.csv hold.
H100_PROGRAMS := $(addprefix $(BUILD)/bench/h100/,waits caches memory atomics arithmetic)
ESTIMATE_SOURCES := $(wildcard tests/estimates/*.cu tests/estimates/*/*.cu)
TIMED_PROGRAMS := $(ESTIMATE_SOURCES:tests/%.cu=$(BUILD)/bench/%)

$(BUILD)/bench/h100/%: tests/bench/h100/%.cu $(wildcard tests/bench/h100/*.h) $(GPU_NVCC)
	@mkdir -p $(@D)
	$(GPU_NVCC) --extended-lambda $< -o $@

$(BUILD)/bench/estimates/%: tests/estimates/%.cu tests/estimates/cases.h $(GPU_NVCC)
	@mkdir -p $(@D)
	$(GPU_NVCC) -DTIMED $< -o $@

bench-h100: $(if $(filter gpu,$(SURVEY)),$(H100_PROGRAMS) $(TIMED_PROGRAMS))
	@$(NEEDS_GPU)
	@{ sed -n '1,/pragma once/p' common/cpu/estimate/h100.h; for each in $(H100_PROGRAMS); do $(LAUNCH) $$each || exit; done; } >$(BUILD)/h100.h
	@for each in $(TIMED_PROGRAMS); do $(LAUNCH) $$each || exit; done >$(BUILD)/h100.csv
	@echo 'Wrote $(BUILD)/h100.h and $(BUILD)/h100.csv.'

# With no GPU, make bench-estimates scores the estimates against those times, and draws them.
bench-estimates: profile-runtime
	@BUILD=$(BUILD) CXX='$(CXX)' tests/estimates/score.sh $(BUILD)/estimates textbook fields held_out
	@gnuplot -c tests/estimates/chart.gp $(BUILD)/estimates >$(BUILD)/estimates/chart.svg
	@echo 'Drew $(BUILD)/estimates/chart.svg.'
