#include "util/permissions.h"

#include "util/path.h"

#include <errno.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACL_ATTRIBUTE "system.posix_acl_access"

enum { ACL_ENTRIES_MAX = 64, GROUP_SHIFT = 3 };

struct readers readers_common(struct readers a, struct readers b)
{
    if (a.class == READERS_ALL || b.class == READERS_ALL)
        return a.class == READERS_ALL ? b : a;
    if (a.class != b.class)
        return a.class < b.class ? a : b;
    return (struct readers){a.group == b.group ? a.class : READERS_OWNER,
                            a.owner == b.owner ? a.owner : (uid_t)-1, a.group};
}

bool readers_include(struct readers all, struct readers some)
{
    if (all.class == READERS_ALL)
        return true;
    if (some.class == READERS_OWNER)
        return some.owner == all.owner || some.owner == 0 || some.owner == geteuid();
    return some.class == all.class && some.group == all.group;
}

/* The widest class in which an ACL denies nobody the `wanted` bits. */
static enum reader_class acl_limit(const char *path, mode_t wanted)
{
    struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[ACL_ENTRIES_MAX];
    } acl;
    ssize_t size = lgetxattr(path, ACL_ATTRIBUTE, &acl, sizeof acl);
    if (size < (ssize_t)sizeof acl.header)
        return size < 0 && errno == ERANGE ? READERS_OWNER : READERS_ALL;
    enum reader_class limit = READERS_ALL;
    for (size_t i = 0; i < ((size_t)size - sizeof acl.header) / sizeof *acl.entries; i++) {
        int tag = GUINT16_FROM_LE(acl.entries[i].e_tag);
        if ((GUINT16_FROM_LE(acl.entries[i].e_perm) & wanted) == wanted)
            continue;
        if (tag == ACL_USER || tag == ACL_GROUP_OBJ)
            return READERS_OWNER;
        if (tag == ACL_GROUP)
            limit = READERS_GROUP;
    }
    return limit;
}

/* `wanted` is in the bits for others. A mode such as 0604 shuts the group out. */
static struct readers readers_with(const char *path, const struct stat *status, mode_t wanted)
{
    enum reader_class class = (status->st_mode >> GROUP_SHIFT & wanted) != wanted ? READERS_OWNER
                              : (status->st_mode & wanted) != wanted              ? READERS_GROUP
                                                                                  : READERS_ALL;
    enum reader_class limit = class == READERS_OWNER ? class : acl_limit(path, wanted);
    return (struct readers){MIN(class, limit), status->st_uid, status->st_gid};
}

struct readers readers_of_source(const char *path, const struct stat *status)
{
    return readers_with(path, status, S_ISDIR(status->st_mode) ? S_IROTH | S_IXOTH : S_IROTH);
}

struct readers readers_of_path(const char *path, const char *copy)
{
    const struct readers only_us = {READERS_OWNER, geteuid(), getegid()};
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *copy_folder = copy ? g_path_get_dirname(copy) : NULL;
    g_autofree char *real_copy = copy ? realpath(copy_folder, NULL) : NULL;
    struct stat status;
    if (!real || stat(real, &status) != 0)
        return only_us;
    struct readers readers = readers_of_source(real, &status);
    for (char *end; (end = strrchr(real, '/')) && end > real;) {
        *end = 0;
        if (real_copy && path_inside(real, real_copy))
            break;
        readers = readers_common(
            readers, stat(real, &status) == 0 ? readers_with(real, &status, S_IXOTH) : only_us);
    }
    return readers;
}

/* With an ACL, the group's read bit may stand for any user that the ACL names. */
static struct readers readers_of_mode(const struct stat *status, bool has_acl)
{
    bool has_group = status->st_mode & S_IRGRP;
    return (struct readers){status->st_mode & S_IROTH || (has_group && has_acl) ? READERS_ALL
                            : has_group                                         ? READERS_GROUP
                                                                                : READERS_OWNER,
                            status->st_uid, status->st_gid};
}

struct readers readers_of_copy(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return ALL_READERS;
    return readers_of_mode(&status, getxattr(path, ACL_ATTRIBUTE, NULL, 0) > 0);
}

/* By name: closing a descriptor of a database would drop the locks that SQLite holds on it. */
bool path_is_private(const char *path, const char *copy)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return !readers_include(readers_of_path(path, copy), readers_of_copy(copy));
    if (errno != ENOENT && errno != ENOTDIR)
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    return path_is_private(folder, copy);
}

bool permissions_narrow(const char *path, struct readers allowed, GError **error)
{
    struct stat status;
    struct readers now = readers_of_copy(path);
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || now.class == READERS_OWNER ||
        readers_include(allowed, now))
        return true;
    bool keeps_group = allowed.class == READERS_GROUP && now.class == READERS_ALL &&
                       chown(path, (uid_t)-1, allowed.group) == 0;
    removexattr(path, ACL_ATTRIBUTE);
    return chmod(path, status.st_mode & (keeps_group ? S_IRWXU | S_IRWXG : S_IRWXU)) == 0 ||
           fail(error, ERROR_FAILED, "cannot make %s as private as the sources: %s", path,
                g_strerror(errno));
}

void permissions_give(int file, const struct stat *old, struct readers allowed)
{
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    mode_t mode = old ? old->st_mode & ACCESSPERMS : DEFFILEMODE & ~mask;
    uid_t owner = old ? old->st_uid : (uid_t)-1;
    gid_t group = old ? old->st_gid : (gid_t)-1;
    if (allowed.class != READERS_ALL) {
        if (allowed.class == READERS_OWNER || (old && !(mode & S_IROTH) && group != allowed.group))
            mode &= S_IRWXU;
        mode &= S_IRWXU | S_IRWXG;
        owner = !old || owner == allowed.owner ? allowed.owner : (uid_t)-1;
        group = mode & S_IRWXG ? allowed.group : group;
    }
    /* What the folder's default ACL gave it would let in more than the mode says. */
    if (!(mode & S_IROTH) && (old || allowed.class != READERS_ALL))
        fremovexattr(file, ACL_ATTRIBUTE);
    /* Only root can keep the owner. A group that cannot be kept does not pass its rights on. */
    if (fchown(file, owner, group) != 0 && fchown(file, (uid_t)-1, group) != 0)
        mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << GROUP_SHIFT;
    /* Where this fails, as on FAT, the file stays as private as it was made. */
    fchmod(file, mode);
}

void permissions_copy(int file, const char *model)
{
    struct stat status;
    if (stat(model, &status) != 0)
        return;
    fremovexattr(file, ACL_ATTRIBUTE);
    g_autofree char *acl = g_malloc(XATTR_SIZE_MAX);
    ssize_t size = getxattr(model, ACL_ATTRIBUTE, acl, XATTR_SIZE_MAX);
    /* With an ACL, the mode's bits for the group are its mask, which is no right of the group. */
    if (size > 0)
        status.st_mode &= ~(mode_t)S_IRWXG;
    permissions_give(file, &status, ALL_READERS);
    struct stat given;
    if (size > 0 && fstat(file, &given) == 0 && given.st_gid == status.st_gid)
        fsetxattr(file, ACL_ATTRIBUTE, acl, (size_t)size, 0);
}
