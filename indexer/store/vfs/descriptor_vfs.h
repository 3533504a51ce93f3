/* A SQLite VFS for a database that is known only by an open descriptor, such as a file that has no
 * name yet. It takes no locks, syncs nothing and keeps no journal, so it suits only a file that one
 * connection writes and that is thrown away if that fails. Private to the store. */
#ifndef SEXTANT_STORE_VFS_DESCRIPTOR_VFS_H
#define SEXTANT_STORE_VFS_DESCRIPTOR_VFS_H

#include <sqlite3.h>
#include <stdbool.h>

/* Registers it at the first call. Names that are not a descriptor's go to the default VFS. */
sqlite3_vfs *descriptor_vfs(void);

/* The name under which it opens `descriptor`, which stays the caller's. The caller frees it. */
char *descriptor_vfs_name(int descriptor);

bool descriptor_vfs_is_name(const char *name);

#endif
