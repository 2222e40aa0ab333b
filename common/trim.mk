# To make, `BACKEND = gpu # note` means "gpu ", with the space. This takes the blanks off the end of every value that
# config.mk has set, and changes nothing else in it.

ends_in_blank = $(and $(strip $(1)),$(filter .,$(lastword $(1).)))
trim = $(shell sed 's/[[:space:]]*$$//' <<<$(call quote,$(1)))

# $(call trim_text,NAME), for a value that is used as it stands.
trim_text = $(1) := $$(call trim,$$(value $(1)))

# $(call trim_formula,NAME), for one that may mention other variables. The empty $() ends a value that ends in a \.
define trim_formula
define $(1)
$(call trim,$(value $(1)))$$()
endef
endef

is_text = $(filter FILE ARGS WORKBOOK simple,$(1) $(flavor $(1)))
UNTRIMMED := $(foreach name,$(filter-out MAKE%,$(.VARIABLES)), \
    $(and $(filter file,$(origin $(name))),$(call ends_in_blank,$(value $(name))),$(name)))

# A workbook that already has those blanks in its name holds answers, so it must still open.
ifneq ($(and $(filter WORKBOOK,$(UNTRIMMED)),$(shell test -d $(call quote,$(value WORKBOOK)) && echo found)),)
UNTRIMMED := $(filter-out WORKBOOK,$(UNTRIMMED))
endif

$(foreach name,$(UNTRIMMED),$(eval $(call $(if $(call is_text,$(name)),trim_text,trim_formula),$(name))))
