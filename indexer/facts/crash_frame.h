/* The function that a line of a stack trace names. */
#ifndef SEXTANT_FACTS_CRASH_FRAME_H
#define SEXTANT_FACTS_CRASH_FRAME_H

/* The linker's symbol in a frame as Linux, glibc, gdb, the sanitizers or Valgrind print it:
 *
 *     [  12.345678]  ? vfs_read+0x1a/0x90 [ext4]
 *     ./app(_ZN4Tank4fillEi+0x1a) [0x4005d6]
 *     #1  0x00005555 in Tank::fill (this=0x0) at tank.cc:12
 *
 * NULL if `text` is no frame. The caller frees the result. */
char *crash_frame_symbol(const char *text);

#endif
