/* Apart from import.c, so that `sextant` links none of the readers. */
#include "measure/import/import.h"

#include "measure/imports.h"
#include "store/imports/imports_writer.h"

bool import_choose(struct snapshot *snapshot, const char *name, GError **error)
{
    const struct import *import = measure_import_named(snapshot, name, error);
    return import && imports_choose(snapshot_store(snapshot), import, error);
}

bool import_remove(struct snapshot *snapshot, const char *name, GError **error)
{
    const struct import *import = measure_import_named(snapshot, name, error);
    return import && imports_remove(snapshot_store(snapshot), import, error);
}
