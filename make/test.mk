# Tests and lint. ONLY=codecs/lz5 runs the test files whose path under tests/ starts so;
# REPORTS=DIR has Check write a TAP and an XML report of each test there;
# FILES='a.c b.c' limits `format` and `lint` to those files.

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer \
              -DCFS_SANITIZED
# The tests start thousands of processes, and gcc's shared runtimes are slow to load.
SANITIZED   = BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g1 $(SANITIZERS)' \
              LDFLAGS='-no-pie $(if $(findstring clang,$(CC)),,-static-libasan -static-libubsan)'
JOBS       := -j$(shell nproc)
HARNESS    := $(call objects,$(SUPPORT_SOURCES) $(SAMPLE_SOURCES))
FILES      ?= $(sort $(shell find src include tests -name '*.[ch]'))

.PHONY: test run-tests test-soak test-32-bit test-sanitized test-tools test-tools-sanitized run-tool-tests lint format

# Optimising the tests themselves takes longer than it saves.
$(call objects,$(TEST_SOURCES)): override CFLAGS += -O0

# Huge pages spare the lint, and the tests that copy 32 MiB ROMs, most of their page faults.
run-tests lint: export GLIBC_TUNABLES = glibc.malloc.hugetlb=1

$(BUILD)/tests: $(call objects,$(filter-out $(TOOL_SOURCES),$(TEST_SOURCES))) $(HARNESS) $(CORE)
	$(link) $(CHECK_LINKS)

$(BUILD)/tool-tests: $(call objects,$(TOOL_SOURCES)) $(HARNESS) $(CORE)
	$(link) $(CHECK_LINKS)

test:
	@scripts/install-packages build test
	@$(MAKE) --no-print-directory $(JOBS) run-tests

test-soak:
	@$(MAKE) --no-print-directory TEST_OPTIONS=--soak test

test-32-bit:
	@scripts/install-packages build test i386
	@PKG_CONFIG_LIBDIR=/usr/lib/i386-linux-gnu/pkgconfig:/usr/share/pkgconfig \
	    $(MAKE) --no-print-directory BUILD=$(BUILD)/32-bit CFLAGS='-Og -m32' test

test-sanitized:
	@$(MAKE) --no-print-directory $(SANITIZED) test

test-tools-sanitized:
	@$(MAKE) --no-print-directory $(SANITIZED) test-tools

test-tools:
	@scripts/install-packages build test tools
	@$(MAKE) --no-print-directory $(JOBS) run-tool-tests

run-tests: $(BUILD)/tests $(BUILD)/make-samples all
	$< $(TEST_OPTIONS) $(if $(REPORTS),--reports='$(REPORTS)') $(ONLY)

run-tool-tests: $(BUILD)/tool-tests all
	$< $(if $(REPORTS),--reports='$(REPORTS)') $(ONLY)

format:
	@clang-format -i $(FILES)

lint:
	@scripts/install-packages build test lint
	@clang-format --dry-run --Werror $(FILES)
	@printf '%s\n' $(filter %.c,$(FILES)) | xargs -r -P$(shell nproc) -I{} \
	    clang-tidy --quiet {} -- $(SOURCE_FLAGS) $(TEST_FLAGS) -fno-caret-diagnostics
