// cJSON takes more than JSON: any control byte as white space, numbers such as 03 and 3., and bad
// escapes, which silently cut a string short. This finds those in the raw bytes.
#pragma once

// Returns the first byte that is wrong whatever its place in the document, or NULL. There must be a
// NUL at `end`. It changes each \u0000 to \u0001.
const char *strict_find_wrong_byte(char *start, const char *end);
