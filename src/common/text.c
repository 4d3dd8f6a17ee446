#include "bridge/text.h"

#include <string.h>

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
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

int32_t text_to_number(const char *text) {
    int64_t number = 0;
    do {
        if (*text < '0' || *text > '9')
            return -1;
        number = number * 10 + (*text - '0');
        if (number > INT32_MAX)
            return -1;
    } while (*++text);
    return (int32_t)number;
}

char *text_from_number(uint64_t number, char buffer[static TEXT_DECIMAL_SIZE]) {
    char *digit = buffer + TEXT_DECIMAL_SIZE - 1;
    *digit = '\0';
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    return digit;
}

char *text_from_bytes(char *hex, const uint8_t *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        hex[2 * i] = digits[bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
    hex[2 * size] = '\0';
    return hex;
}

// A table, because branches on random digits mispredict. Each value is one too high, so that 0 can
// mean "no digit".
static const uint8_t hex_values[256] = {
    ['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10, //
    ['A'] = 11, 12, 13, 14, 15, 16,              //
    ['a'] = 11, 12, 13, 14, 15, 16,
};

bool text_to_bytes(uint8_t *bytes, size_t size, const char *hex, size_t length) {
    if (length != 2 * size)
        return false;
    for (size_t i = 0; i < size; i++) {
        int high = hex_values[(uint8_t)hex[2 * i]] - 1;
        int low = hex_values[(uint8_t)hex[2 * i + 1]] - 1;
        if (high < 0 || low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

void text_flatten(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7F')
            *text = ' ';
}
