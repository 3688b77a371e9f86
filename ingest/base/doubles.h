// Arrays of samples. A long log's take more time to fault in than to fill, unless they lie in huge pages.
#pragma once

#include "ingest/base/base.h"

// As g_renew; `values` may be NULL. Free the result with g_free.
double *doubles_renew(double *values, size_t count);
