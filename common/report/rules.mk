# make report runs the lessons and draws their results into $(BUILD)/report; with DATA=folder it only draws.
.PHONY: report
# LESSON_FOLDER is set if make was typed in a lesson's folder. The user's paths start there, so ours must be absolute.
REPORT := $(call quote,$(if $(LESSON_FOLDER),$(abspath $(BUILD)),$(BUILD))/report)
LADDERS := $(filter-out 01_% 02_%,$(CHOSEN))

# Clusters export a DATA of their own, so only the command line's counts.
ifeq ($(origin DATA),command line)
override DATA := $(value DATA)
report:
	@root=$$PWD; cd "$${LESSON_FOLDER:-.}" && "$$root/docs/results/draw.sh" $(call quote,$(DATA))
else
REPORT_LAUNCH = $(if $(filter gpu,$(ROUTE)),$(LAUNCH))
RECORD_EACH = "$$root/docs/results/record.sh" $(REPORT)/"$${program\#\#*/}.csv" $(REPORT_LAUNCH)

# Lesson 01 always runs, for the GPU's limits. A wrong rung is drawn first, and then fails the command.
report: $(addprefix $(BUILD)/$(ROUTE)/,01_device_query $(LADDERS))
	$(if $(FILE),$(error make report draws the lessons, and takes no FILE))
	$(if $(LADDERS),,$(error only lessons 03 and later have a ladder to draw))
	@docs/results/draw.sh --ready
	@$(if $(filter cpu,$(ROUTE)),$(CPU_NOTICE))
	@docs/results/record.sh $(REPORT)/01_device_query.csv $(REPORT_LAUNCH) $<
	@$(call run_each,$(filter-out $<,$^),$(RECORD_EACH))
	@docs/results/draw.sh $(REPORT) $(wildcard $(BUILD)/bench.csv)
	@! grep -q ',wrong,$$' $(foreach lesson,$(LADDERS),$(REPORT)/$(lesson).csv)
endif
