# The words on make's command line: its GOALS, and the names of the variables that were TYPED there.
GOALS := $(or $(MAKECMDGOALS),all)
# The loop's variable would hide one of the same name, so it has a name that nobody types.
TYPED := $(sort $(foreach .each,$(.VARIABLES),$(if $(filter command,$(origin $(.each))),$(.each))))

# $(call quote,TEXT): as one word for the shell.
quote = '$(subst ','\'',$(1))'
