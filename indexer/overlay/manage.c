#include "overlay/manage.h"

#include "query/measured/imports.h"
#include "query/session.h"
#include "store/imports_writer.h"

bool import_choose(struct query *query, const char *name, GError **error)
{
    const struct import *import = query_import_named(query, name, error);
    return import && imports_choose(query->store, import, error);
}

bool import_remove(struct query *query, const char *name, GError **error)
{
    const struct import *import = query_import_named(query, name, error);
    return import && imports_remove(query->store, import, error);
}
