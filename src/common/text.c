#include "text.h"

#include <sodium.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

char *text_trim(char *text) {
    while (is_space(*text))
        text++;
    char *end = text + strlen(text);
    while (end > text && is_space(end[-1]))
        end--;
    *end = '\0';
    return text;
}

size_t text_bom_length(const char *text) {
    size_t length = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, length) == 0 ? length : 0;
}

bool text_first_word_is(const char *text, const char *separators, const char *word) {
    size_t length = strcspn(text, separators);
    return length == strlen(word) && strncasecmp(text, word, length) == 0;
}

// strtol would also take a sign and leading spaces.
int32_t text_to_number(const char *text) {
    if (*text == '\0')
        return -1;
    int64_t number = 0;
    for (const char *digit = text; *digit; digit++) {
        if (*digit < '0' || *digit > '9')
            return -1;
        number = number * 10 + (*digit - '0');
        if (number > INT32_MAX)
            return -1;
    }
    return (int32_t)number;
}

// A reply has up to 27 numbers, and snprintf is many times slower than this.
char *text_from_number(uint64_t number, char buffer[static TEXT_DECIMAL_SIZE]) {
    char *digit = buffer + TEXT_DECIMAL_SIZE - 1;
    *digit = '\0';
    do {
        digit--;
        *digit = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return digit;
}

char *text_from_bytes(char *hex, const uint8_t *bytes, size_t size) {
    return sodium_bin2hex(hex, 2 * size + 1, bytes, size);
}

bool text_to_bytes(uint8_t *bytes, size_t size, const char *hex, size_t length) {
    if (length != 2 * size)
        return false;
    return sodium_hex2bin(bytes, size, hex, length, NULL, NULL, NULL) == 0;
}

// In UTF-8, the controls U+0080 to U+009F are two bytes each. Some terminals obey those too.
static bool starts_with_c1_control(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    return bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] <= 0x9F;
}

void text_flatten(char *text) {
    for (char *at = text; *at; at++) {
        if (starts_with_c1_control(at))
            memset(at, ' ', 2);
        else if ((unsigned char)*at < ' ' || *at == '\x7F')
            *at = ' ';
    }
}
