// A reply as plain data.
#pragma once

#include "../../api/json/write.h"

#include "bridge/text.h"

enum { HEADER_LIMIT = 12 };

typedef struct {
    const char *name, *value;
} Header;

typedef struct {
    int status;
    Header headers[HEADER_LIMIT];
    size_t header_count;
    const char *body;
    size_t body_size;
    bool reusable; // the body is in `json`, and the headers' text never changes or goes away
    // Space for the text that the fields above point to.
    char *allocated;
    char json[JSON_LIMIT];
    char location[sizeof "/games/" + 2 * ID_SIZE];
    char allow[48];
    char retry_after[TEXT_DECIMAL_SIZE];
} Reply;

// Makes it a 204 with the headers that all replies have.
void reply_init(Reply *reply);
void reply_release(Reply *reply);

// These keep the pointers, not copies.
void reply_add_header(Reply *reply, const char *name, const char *value);
void reply_set_body(Reply *reply, int status, const char *type, const char *body, size_t size);
