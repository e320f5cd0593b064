.PHONY: demo unmount-demo

$(BUILD)/make-samples: $(call objects,$(SAMPLE_SOURCES) tests/samples/main.c) $(CORE)
	$(link)

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory -j$(shell nproc) all $(BUILD)/make-samples
	@scripts/demo mount $(BUILD)

unmount-demo:
	@scripts/demo unmount $(BUILD)
