// Small readers and writers of text. None depends on the locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { TEXT_DECIMAL_SIZE = 21 }; // any uint64_t, with the NUL

// Cuts white space from both ends, in place, and returns the new start.
char *text_trim(char *text);
// The length of the UTF-8 byte-order mark that `text` starts with: 3 or 0.
size_t text_bom_length(const char *text);
// Whether `text`, up to the first of those separators, is `word` in any letter case.
bool text_first_word_is(const char *text, const char *separators, const char *word);
// The value of a string of ASCII digits; -1 for any other string, or above INT32_MAX.
int32_t text_to_number(const char *text);
// Writes `number` at the end of `buffer`, and returns its first digit.
char *text_from_number(uint64_t number, char buffer[static TEXT_DECIMAL_SIZE]);
// Writes `size` bytes as lower-case hex, with a NUL, and returns `hex`.
char *text_from_bytes(char *hex, const uint8_t *bytes, size_t size);
// Reads exactly `size` bytes from `length` hex digits in either case.
bool text_to_bytes(uint8_t *bytes, size_t size, const char *hex, size_t length);
// Replaces control characters with spaces, so that other people's text stays on its line.
void text_flatten(char *text);
