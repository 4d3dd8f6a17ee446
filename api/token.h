// A token lets its holder watch a game. It is the id, sealed under the store's secret, so nothing
// is stored for it and every server of the store can open it.
#pragma once

#include "store/record.h"

#include <stddef.h>

enum { TOKEN_TEXT_SIZE = 76 };

// Returns `text`.
char *token_make(char text[static TOKEN_TEXT_SIZE], const uint8_t id[static ID_SIZE],
                 const uint8_t secret[static SECRET_SIZE]);
// False if it is malformed or forged.
// `rewritten` gets the token as we write it, since libsodium may take a stray byte for a letter.
bool token_open(uint8_t id[static ID_SIZE], char rewritten[static TOKEN_TEXT_SIZE],
                const char *text, size_t length, const uint8_t secret[static SECRET_SIZE]);
