#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef CONFIG_H
#define CONFIG_H 1
#ifndef LENGTH
#define LENGTH 20
#endif
#if __has_include(<sys/extra.h>)
int extra;
#endif
#pragma mark - Don't touch
int caf\u00e9;
#endif
#ifdef CONFIG_IMPLEMENTATION
int implemented;
#endif
