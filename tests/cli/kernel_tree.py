"""A small tree that is configured and built as Linux is."""

FILES = {
    "Kconfig": 'config NET\n\tbool "Networking"\nif NET\nsource "net/Kconfig"\nendif\n',
    "Kbuild": "obj-y += init/\nobj-$(CONFIG_NET) += net/\n",
    "init/Makefile": "obj-y := main.o\nclean:\n\trm main.o\nprobe: clean\n",
    "init/main.c": (
        '#include "local.h"\n'
        "#if IS_ENABLED(CONFIG_PUMP)\nint probe(int enabled);\n#endif\n"
        "#ifdef CONFIG_PUMP\nint probe(int built_in);\n#endif\n"
        "#if defined(CONFIG_PUMP_MODULE) && IS_MODULE( CONFIG_PUMP )\nint probe(int module);\n#endif\n"
        "#if CONFIG_RATE > 0x10\nint probe(int fast);\n#endif\n"
        "#ifndef CONFIG_NAME\nint probe(int unnamed);\n#endif\n"
        "#ifdef CONFIG_VALVE\nint probe(int valve);\n#endif\n"
        "#ifdef CONFIG_OF_HEADER\nint probe(int header);\n#endif\n"
    ),
    "init/local.h": "#define CONFIG_OF_HEADER\n",
    "net/Kconfig": (
        'menu "Pumps"\n\tdepends on BUS\n\n'
        'config PUMP\n\ttristate "A pump"\n\tdepends on POWER || \\\n\t\tWIND # or sun\n'
        "\tselect VALVE if !TINY\n\timply GAUGE\n\tdefault m\n"
        "\thelp\n\t  Moves <water>.\n\n\t  select nothing\n\n"
        "endmenu\nconfig VALVE\n\tbool\n"
    ),
    "drivers/net/Kconfig": "config CARD\n\tdef_bool PUMP\n",
    "net/Makefile": (
        "obj-$(CONFIG_PUMP) += pump.o\n"
        "pump-objs := core.o \\\n\t$(extras)\n"
        "pump-$(CONFIG_VALVE) += parts/valve.o shared.o\n"
        "ifeq ($(CONFIG_GAUGE),y)\nextras = gauge.o\nendif\n"
        "obj-$(CONFIG_CARD) += card.o gauge.o # spare.o\n"
        "dtb-$(CONFIG_CARD) += board.dtb\n"
    ),
    "net/core.c": '#include "shared.c"\nint start(void) { return 0; }\n',
    "net/shared.c": "static int start;\n",
    "net/parts/valve.c": "static int start;\n",
    "net/gauge.c": "static int start;\n",
    "net/spare.c": "static int start;\n",
    "net/card.c": (
        'static struct id ids[] = {{.compatible = "acme,card"}, {.compatible = "start"}};\n'
        "static int start;\nint probe(int card) { return 0; }\n"
    ),
    "net/board.dts": '/ { probe: card { compatible = "acme,card", "start"; }; };\n',
    "configs/small_defconfig": "CONFIG_NET=y\nCONFIG_PUMP=m\n# CONFIG_VALVE is not set\n",
    "sextant.conf": "assume = small: configs/small_defconfig, CONFIG_CARD=n\n",
}
