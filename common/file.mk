# Builds the learner's FILE. It may have any name and include anything, so it is compiled afresh each time.
#
# Each command compiles it into a folder of its own and runs it from there, so two at once never share a program. A copy
# stays behind as $(BUILD)/KIND/file/program, for a debugger. KIND is gpu, cpu, check or profile.

FILE_NEEDS_gpu := $(GPU_NVCC)
FILE_NEEDS_cpu := cpu-runtime
FILE_NEEDS_check := check-runtime
FILE_NEEDS_profile := profile-runtime

# $(call compile_file_KIND,OUTPUT)
compile_file_gpu = common/nvcc_file.sh $(GPU_NVCC) "$$FILE" $(1)
compile_file_cpu = $(CPU_COMPILE) fast "$$FILE" $(1) $(CPU_FLAGS)
compile_file_check = ASK_NVCC=1 $(CPU_COMPILE) check "$$FILE" $(1) $(CPU_FLAGS)
compile_file_profile = ASK_NVCC=1 $(CPU_COMPILE) profile "$$FILE" $(1) $(CPU_FLAGS)

# $(call build_file,KIND): shell commands that leave the program at $own/program, for as long as that shell lives.
# A shell that was killed outright cannot remove its folder, so a later one does, once no job can still be waiting for it.
define build_file
mkdir -p $(BUILD)/$(1)/file && kept=$$(realpath -s $(BUILD)/$(1)/file) && own=$$(mktemp -d "$$kept/run.XXXXXX") || exit; \
trap 'rm -rf "$$own"' EXIT; \
find "$$kept" -ignore_readdir_race -maxdepth 1 -name 'run.*' -mtime +6 -exec rm -rf {} +; \
$(call compile_file_$(1),"$$own/program") && cp "$$own/program" "$$own/copy" && mv "$$own/copy" "$$kept/program" || exit
endef

$(foreach kind,gpu cpu check profile,$(eval $(BUILD)/$(kind)/file/program: $(FILE_NEEDS_$(kind))))
$(foreach kind,gpu cpu check profile,$(BUILD)/$(kind)/file/program): $(BUILD)/%/file/program: FORCE
	@$(call build_file,$*)
