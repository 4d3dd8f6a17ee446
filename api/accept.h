#pragma once

#include "bridge/problem.h"

// Korean if this Accept-Language value, which may be NULL, ranks it above English.
Language language_preferred(const char *accept_language);
