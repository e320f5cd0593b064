VERSION   := 0.1.0
BUILD     ?= build
CFLAGS    ?= -O2 -g
LIBRARIES := glib-2.0 fuse3 libxxhash jansson zlib libzip libpng expat
# A newer compiler may warn of new things, so only STRICT=1 makes warnings errors.
WARNINGS  := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
             -Wwrite-strings -Wvla $(if $(STRICT),-Werror)

# Expanded when first used, so that `make test` can install the libraries beforehand.
once = $(eval $1 := $$(shell $2))$($1)
LIBRARY_FLAGS = $(call once,LIBRARY_FLAGS,pkg-config --cflags $(LIBRARIES) | sed 's/-I/-isystem /g')
LIBRARY_LINKS = $(call once,LIBRARY_LINKS,pkg-config --libs $(LIBRARIES))
CHECK_LINKS   = $(call once,CHECK_LINKS,pkg-config --libs check)

SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DCFS_VERSION='"$(VERSION)"' \
               -Iinclude $(LIBRARY_FLAGS)
TEST_FLAGS   = -Itests -DTEST_ROOT='"$(CURDIR)"' -DTEST_BUILD='"$(abspath $(BUILD))"'

sources = $(sort $(shell find $1 -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
link    = @echo "link $@" && $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_LINKS) -lm

CLI_SOURCES     := $(call sources,src/cli)
CORE_SOURCES    := $(filter-out $(CLI_SOURCES),$(call sources,src))
SAMPLE_SOURCES  := $(filter-out %/main.c,$(call sources,tests/samples))
SUPPORT_SOURCES := $(call sources,tests/support)
TEST_SOURCES    := $(filter %_test.c,$(call sources,tests))
TOOL_SOURCES    := $(filter tests/tools/%,$(TEST_SOURCES))
BUILT_IN        := $(patsubst %,profiles/%.profile,sonic1 sonic2 firered emerald dragon)
CORE            := $(call objects,$(CORE_SOURCES) $(BUILD)/profiles.c)

.PHONY: all libraries clean
all: $(if $(CLI_SOURCES),$(BUILD)/cartfs)

$(BUILD)/cartfs: $(call objects,$(CLI_SOURCES)) $(CORE)
	$(link)

$(BUILD)/obj/tests/%.o: SOURCE_FLAGS += $(TEST_FLAGS)
$(BUILD)/obj/%.o: %.c | libraries
	@mkdir -p $(@D)
	@echo "$(CC) $<"
	@$(CC) $(SOURCE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/profiles.c: scripts/embed-profiles $(BUILT_IN)
	@mkdir -p $(@D)
	@$^ > $@.part && mv $@.part $@

libraries:
	@{ $(CC) --version && pkg-config --exists $(LIBRARIES); } >/dev/null 2>&1 || \
	    scripts/install-packages --advise

clean:
	rm -rf $(BUILD)

include $(wildcard make/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
