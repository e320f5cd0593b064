# Runs an edited Dragon's Castle in an emulator, and leaves the screenshot in $(BUILD). It needs
# CARTFS_CORPUS.

.PHONY: test-emulator

test-emulator:
	@test -f '$(CARTFS_CORPUS)/dragons-castle/witch.bin' || \
	    { echo 'Set CARTFS_CORPUS to the folder that holds dragons-castle/witch.bin' >&2; exit 1; }
	@scripts/install-packages build test emulator
	@CARTFS_SCREENSHOTS='$(abspath $(BUILD))' \
	    $(MAKE) --no-print-directory $(JOBS) ONLY=tools/emulator run-tool-tests
