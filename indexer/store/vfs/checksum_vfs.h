/* A SQLite VFS that keeps a checksum in every page, in the bytes that SQLite reserves for this at
 * its end. A read of a page that does not match fails with SQLITE_IOERR_DATA, in the database and
 * in its write-ahead log alike. So records, keys and the b-trees themselves are all covered.
 *
 * A database whose pages have no reserved bytes is passed through. Other programs can read and copy
 * one that has them, but what they write counts as damage. Private to the store. */
#ifndef SEXTANT_STORE_VFS_CHECKSUM_VFS_H
#define SEXTANT_STORE_VFS_CHECKSUM_VFS_H

#include <sqlite3.h>
#include <stdbool.h>

/* Registers it at the first call. It opens all that descriptor_vfs does. */
sqlite3_vfs *checksum_vfs(void);

/* Whether pages are verified. Known once something has been read. */
bool checksum_vfs_is_active(sqlite3 *db);

/* Reads all of a database that has checksums and no log. Gives SQLite's code. */
int checksum_vfs_verify(sqlite3 *db);

/* Makes room for checksums in the copy that the next VACUUM INTO writes. A copy into a descriptor
 * then gets them. */
void checksum_vfs_reserve(sqlite3 *db);

/* Gives checksums to all that this connection writes. Its next write must make every page: it
 * creates the database or is a VACUUM. They are verified from the next connection on. */
void checksum_vfs_start(sqlite3 *db);

/* Lets this connection read pages that fail their checksum. */
void checksum_vfs_ignore(sqlite3 *db);

#endif
