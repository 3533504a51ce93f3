/* Network file systems, on which machines do not share the memory and locks that an index needs. */
#ifndef SEXTANT_UTIL_NETWORK_FS_H
#define SEXTANT_UTIL_NETWORK_FS_H

#define NETWORK_FS_ADVICE                                                                     \
    "An index needs locks and shared memory: keep it on a local disk, and share a copy made " \
    "by 'sextant snapshot'"

/* The name of the one that holds `path`, such as "NFS"; static. NULL for any other. */
const char *network_fs_name(const char *path);

#endif
