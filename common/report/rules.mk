# make report runs the lessons and draws their results into $(BUILD)/report; with DATA=folder it only draws.
.PHONY: report
# LESSON_FOLDER is set if make was typed in a lesson's folder. The user's paths start there, so ours must be absolute.
REPORT := $(call quote,$(if $(LESSON_FOLDER),$(abspath $(BUILD)),$(BUILD))/report)
# The first lesson lists the devices, with their limits.
LISTER := $(firstword $(LESSONS))
LADDERS := $(filter-out $(LISTER),$(CHOSEN))

# Clusters export a DATA of their own, so only the command line's counts.
ifeq ($(origin DATA),command line)
override DATA := $(value DATA)
report:
	@root=$$PWD; cd "$${LESSON_FOLDER:-.}" && "$$root/common/report/draw.sh" $(call quote,$(DATA))
else
REPORT_LAUNCH = $(if $(filter gpu,$(ROUTE)),$(LAUNCH))
RECORD_EACH = "$$root/common/report/record.sh" $(REPORT)/"$${program\#\#*/}.csv" $(REPORT_LAUNCH)

# The devices are always listed afresh. A wrong rung is drawn first, and then fails the command.
report: $(addprefix $(BUILD)/$(ROUTE)/,$(LISTER) $(LADDERS))
	$(if $(FILE),$(error make report draws the lessons, and takes no FILE))
	$(if $(LADDERS),,$(error $(LISTER) describes the GPU, and has no ladder to draw))
	@common/report/draw.sh --ready
	@$(if $(filter cpu,$(ROUTE)),$(CPU_NOTICE))
	@common/report/record.sh $(REPORT)/$(LISTER).csv $(REPORT_LAUNCH) $<
	@$(call run_each,$(filter-out $<,$^),$(RECORD_EACH))
	@common/report/draw.sh $(REPORT) $(wildcard $(BUILD)/bench.csv)
	@! grep -q ',wrong,$$' $(foreach lesson,$(LADDERS),$(REPORT)/$(lesson).csv)
endif
