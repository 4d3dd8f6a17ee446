// The files that cmake/embed.cmake compiles into the executable.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name; // without its directory
    const unsigned char *data;
    size_t size;
} EmbeddedFile;

// Ends with a NULL name.
extern const EmbeddedFile embedded_files[];
// A hash of all the pages' assets.
extern const char embedded_edition[];
