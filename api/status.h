#pragma once

// Returns the title of an HTTP status that the API answers with, or NULL for any other.
const char *status_title(int status);
