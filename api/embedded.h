// What cmake/embed.cmake compiles into the executable.
#pragma once

#include <stddef.h>

typedef struct {
    const unsigned char *data;
    size_t size;
} Bytes;

// A page is one document, with its script and its styles inside it.
typedef struct {
    Bytes plain;
    Bytes gzipped;
    const char *policy; // It allows that script and those styles, by their hashes.
    const char *tag;    // a hash of the document, in quotes
} EmbeddedPage;

typedef struct {
    const char *name;
    Bytes bytes;
} EmbeddedAsset;

extern const EmbeddedPage embedded_game;
extern const EmbeddedPage embedded_docs;
extern const EmbeddedPage embedded_lost;

extern const Bytes embedded_openapi;

// The list ends with a NULL name.
extern const EmbeddedAsset embedded_assets[];
// A hash of all the assets.
extern const char embedded_edition[];
