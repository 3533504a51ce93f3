#include "util/network_fs.h"

#include <glib.h>
#include <linux/magic.h>
#include <stdint.h>
#include <sys/vfs.h>

const char *network_fs_name(const char *path)
{
    /* Older kernel headers lack the numbers that are written out; see statfs(2). */
    static const struct {
        uint32_t type;
        const char *name;
    } known[] = {{NFS_SUPER_MAGIC, "NFS"}, {SMB_SUPER_MAGIC, "SMB"}, {0xfe534d42, "SMB"},
                 {0xff534d42, "CIFS"},     {AFS_SUPER_MAGIC, "AFS"}, {AFS_FS_MAGIC, "AFS"},
                 {0x00c36400, "Ceph"},     {V9FS_MAGIC, "9P"}};
    struct statfs status;
    if (statfs(path, &status) != 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if ((uint32_t)status.f_type == known[i].type)
            return known[i].name;
    return NULL;
}
