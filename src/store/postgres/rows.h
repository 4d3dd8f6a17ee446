// The statements on a draft's rows. After a failure, the link's `error` says why.
#pragma once

#include "../columns.h"
#include "../database.h"
#include "link.h"

const char *pg_type_of(const Column *column);

bool rows_add_expired(Link *link, Draft *draft, int64_t now);
bool rows_load(Link *link, Draft *draft);
bool rows_commit(Link *link, Draft *draft);
bool rows_probe(Link *link);
// After a failure it keeps none.
size_t rows_keep_changed(Link *link, Sighting *games, size_t count);
