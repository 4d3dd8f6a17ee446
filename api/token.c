// This is part of the stored format: a link that has been shared must work in every later release.
#include "token.h"

#include <assert.h>
#include <sodium.h>

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

typedef struct {
    uint8_t nonce[crypto_secretbox_NONCEBYTES];
    uint8_t box[crypto_secretbox_MACBYTES + ID_SIZE];
} Token;

static_assert(sodium_base64_ENCODED_LEN(sizeof(Token), BASE64) == TOKEN_TEXT_SIZE,
              "TOKEN_TEXT_SIZE is the size of a token in base64");

// Seeds use the secret itself, so tokens have a key of their own.
static void derive_key(uint8_t key[static crypto_secretbox_KEYBYTES], const uint8_t *secret) {
    crypto_kdf_derive_from_key(key, crypto_secretbox_KEYBYTES, 1, "watching", secret);
}

static char *write_token(char text[static TOKEN_TEXT_SIZE], const Token *token) {
    return sodium_bin2base64(text, TOKEN_TEXT_SIZE, (const uint8_t *)token, sizeof *token, BASE64);
}

char *token_make(char text[static TOKEN_TEXT_SIZE], const uint8_t id[static ID_SIZE],
                 const uint8_t secret[static SECRET_SIZE]) {
    uint8_t key[crypto_secretbox_KEYBYTES];
    derive_key(key, secret);
    Token token;
    randombytes_buf(token.nonce, sizeof token.nonce);
    crypto_secretbox_easy(token.box, id, ID_SIZE, token.nonce, key);
    return write_token(text, &token);
}

bool token_open(uint8_t id[static ID_SIZE], char rewritten[static TOKEN_TEXT_SIZE],
                const char *text, size_t length, const uint8_t secret[static SECRET_SIZE]) {
    if (length != TOKEN_TEXT_SIZE - 1)
        return false;
    Token token;
    if (sodium_base642bin((uint8_t *)&token, sizeof token, text, length, NULL, NULL, NULL,
                          BASE64) != 0)
        return false;
    write_token(rewritten, &token);
    uint8_t key[crypto_secretbox_KEYBYTES];
    derive_key(key, secret);
    return crypto_secretbox_open_easy(id, token.box, sizeof token.box, token.nonce, key) == 0;
}
