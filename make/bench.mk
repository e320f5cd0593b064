# ONLY='mounts codecs' runs some of the groups. The work is done under $(BUILD), so that it is the
# checkout's disk that is measured and not a tmpfs. The rows for real TED5 sets need CARTFS_CORPUS.

.PHONY: bench

$(BUILD)/bench: $(call objects,$(call sources,tests/bench) $(SAMPLE_SOURCES)) $(CORE)
	$(link)

bench:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory -j$(shell nproc) all $(BUILD)/bench
	@rm -rf $(BUILD)/bench-files && mkdir $(BUILD)/bench-files
	@cd $(BUILD)/bench-files && trap 'fusermount3 -quz m; rm -rf "$$PWD"' EXIT && \
	    PATH='$(abspath $(BUILD))':$$PATH CARTFS_CORPUS='$(abspath $(CARTFS_CORPUS))' \
	    timeout 1800 ../bench $(ONLY)
