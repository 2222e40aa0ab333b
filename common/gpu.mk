# Decides between the GPU and the CPU, and builds with nvcc.
#   ROUTE          gpu or cpu: where `make run` goes
#   CAN_BUILD_GPU  non-empty if `make all` should call nvcc
#   CPU_NOTICE     a command that says why the CPU runs the programs, once they are built, and what their speeds then mean
NVCCFLAGS ?= -O3 -lineinfo
GPU_NVCC := $(BUILD)/gpu/nvcc
SURVEY_COMMAND = $(foreach name,NVCC CCBIN ARCH LAUNCH,$(name)=$(call quote,$($(name)))) \
    common/toolchain.sh $(BUILD)/gpu $(NVCCFLAGS)

# Starting CUDA takes a moment, so only the commands that need the answer ask.
GPU_GOALS := $(if $(filter cpu,$(BACKEND)),,all run report test $(if $(BACKEND),check profile exercise)) bench bench-sweep bench-file bench-predictions bench-h100 lint $(BUILD)/gpu/% $(BUILD)/bench/%
SURVEY := $(if $(filter $(GPU_GOALS),$(GOALS)),$(shell $(SURVEY_COMMAND)))
ROUTE := $(or $(BACKEND),$(if $(filter gpu,$(SURVEY)),gpu,cpu))
CAN_BUILD_GPU := $(filter gpu nvcc,$(BACKEND) $(SURVEY))

ifeq ($(FILE),)
CPU_SPEEDS = $(if $(shell grep -sv ^90 $(CPU_RUNTIME)/generation.stamp),$(OTHER_SPEEDS),$(H100_SPEEDS))
else
CPU_SPEEDS := but times are the CPU's. 'make profile' estimates an H100's.
endif
H100_SPEEDS := and the kernels' speeds are estimates for an H100.
OTHER_SPEEDS := but speeds are estimated only for an H100 (ARCH=sm_90).
CPU_NOTICE = { $(if $(BACKEND),,cat $(BUILD)/gpu/no-gpu-brief.txt;) echo "Running on the CPU: the results are real, $(CPU_SPEEDS)"; } >&2

ifeq ($(SURVEY),none)
# A script left by an earlier survey would name a compiler that no longer serves.
$(GPU_NVCC): FORCE
	@cat $(BUILD)/gpu/no-gpu.txt >&2; exit 3
else
$(GPU_NVCC):
	@$(SURVEY_COMMAND) >/dev/null
endif

$(BUILD)/gpu/%: lessons/%/main.cu $(HEADERS) $(GPU_NVCC)
	$(GPU_NVCC) $< -o $@
