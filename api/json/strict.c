// Each skip_ function moves `*at` past one piece of the text. If the piece is wrong, it leaves
// `*at` at the wrong byte and returns false.
#include "strict.h"

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool skip_one_of(char **at, const char *bytes) {
    if (**at == '\0' || !strchr(bytes, **at))
        return false;
    *at += 1;
    return true;
}

static bool skip_digits(char **at) {
    size_t count = strspn(*at, DIGITS);
    *at += count;
    return count > 0;
}

// This begins after the \u.
static bool skip_code_point(char **at) {
    char *digits = *at;
    size_t count = strspn(digits, DIGITS "abcdefABCDEF");
    *at += count;
    // cJSON would end the string at a NUL. U+0001 is as wrong in any name or value, and survives.
    if (strncmp(digits, "0000", 4) == 0)
        digits[3] = '1';
    return count >= 4;
}

// This begins after the backslash.
static bool skip_escape(char **at) {
    if (skip_one_of(at, "u"))
        return skip_code_point(at);
    return skip_one_of(at, "\"\\/bfnrt");
}

static bool skip_string(char **at) {
    *at += 1;
    while (**at != '"') {
        char byte = **at;
        if ((unsigned char)byte < ' ')
            return false;
        *at += 1;
        if (byte == '\\' && !skip_escape(at))
            return false;
    }
    *at += 1;
    return true;
}

static bool skip_whole_part(char **at) {
    if (skip_one_of(at, "0"))
        return !is_digit(**at);
    return skip_digits(at);
}

static bool skip_number(char **at) {
    skip_one_of(at, "-");
    if (!skip_whole_part(at))
        return false;
    bool has_fraction = skip_one_of(at, ".");
    if (has_fraction && !skip_digits(at))
        return false;
    bool has_exponent = skip_one_of(at, "eE");
    if (!has_exponent)
        return true;
    skip_one_of(at, "+-");
    return skip_digits(at);
}

// The letters are those of true, false and null. cJSON checks their order.
static bool skip_piece(char **at) {
    if (**at == '"')
        return skip_string(at);
    if (**at == '-' || is_digit(**at))
        return skip_number(at);
    return skip_one_of(at, "{}:, \t\r\n[]truefalsn");
}

const char *strict_find_wrong_byte(char *start, const char *end) {
    char *at = start;
    while (at < end) {
        if (!skip_piece(&at))
            return at;
    }
    return NULL;
}
