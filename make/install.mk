# Installing and packaging. docs/install.md describes the variables.

PREFIX ?= /usr/local
export PREFIX DESTDIR MOUNT_HELPER_DIR ZSH_COMPLETION_DIR

.PHONY: install uninstall deb

install: all
	@packaging/install add $(BUILD)/cartfs $(VERSION)

uninstall:
	@packaging/install remove

# A build of its own, with the distribution's hardening flags.
deb:
	@scripts/install-packages build deb
	@eval "$$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)" && \
	    $(MAKE) --no-print-directory $(JOBS) BUILD=$(BUILD)/deb all
	@packaging/deb/build $(BUILD)/deb/cartfs $(VERSION) $(BUILD)
