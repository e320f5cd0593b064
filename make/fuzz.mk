# `make fuzz` runs every libFuzzer target for FUZZ_SECONDS, or only those in FUZZ='lz5 patch'.
# Each keeps its corpus, and any input that it fails on, in $(BUILD)/fuzz/runs/NAME.

FUZZ_SECONDS ?= 300
FUZZ_TARGETS := $(call objects,$(filter-out %_test.c %/fuzzer.c,$(call sources,tests/fuzz)))
# Tracing every comparison would take half of the time.
COVERAGE     := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp

.PHONY: fuzz run-fuzzer

# The tests replay inputs through the same targets, with any compiler.
$(BUILD)/tests: $(FUZZ_TARGETS)

$(BUILD)/fuzzer: LDFLAGS += -fsanitize=fuzzer
$(BUILD)/fuzzer: $(call objects,tests/fuzz/fuzzer.c $(SAMPLE_SOURCES)) $(FUZZ_TARGETS) $(CORE)
	$(link)

fuzz:
	@scripts/install-packages build clang
	@$(MAKE) --no-print-directory $(JOBS) BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='-O1 -g $(SANITIZERS) $(COVERAGE)' run-fuzzer

# GLib's own allocator would hide its objects from the sanitizers.
run-fuzzer: $(BUILD)/fuzzer
	@for name in $(or $(FUZZ),$$(env -u FUZZ $<)); do \
	    echo "fuzz $$name" && mkdir -p $(BUILD)/runs/$$name && \
	    env -C $(BUILD)/runs/$$name FUZZ=$$name G_SLICE=always-malloc $(abspath $<) corpus \
	        -max_total_time=$(FUZZ_SECONDS) -timeout=25 -len_control=0 -print_final_stats=1 || exit; \
	done
