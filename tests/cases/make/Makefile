# hidden = 1
export CC ?= cc # $(in_comment)
flags := -O2 \
	$(extra) ${braced}
flags += $(patsubst %.c,%.o,$(sources:.c=.d))
obj-$(CONFIG_PUMP) += pump.o
include = not-a-directive
-include $(depends)

define compile
inner = $(CC) $$(later) $(1)
define nested
endef
endef

ifdef CONFIG_VALVE
level = 1
else ifeq ($(ARCH), arm)
	level = 2
else
level != echo 3
endif

.PHONY: all
all check: pump $(out)/table.h | dirs ; $(quiet)true
	shell=$$(date) $(call compile,$@)
ifneq ($(CONFIG_TEST),y)
	$(foreach test,$(tests),./$(test);)
endif
$(out)/table.h: private mode = fast
%.o: %.c
	$(cmd_$(mode)) $(test)
parser.c parser.h&: tool$X
	$(foreach f,a b,$(call compile ,$f)) $$y
