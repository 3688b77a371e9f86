// What `peak` has measured, for people and as the JSON of its file.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "collect/peak.h"

void lay_out_speeds(Document *document, const Speeds *speeds);
json_t *json_of_speeds(const Speeds *speeds);
