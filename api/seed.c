#include "seed.h"
#include "members.h"

#include "bridge/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// JSON readers hold a number as a double, which has every whole number up to this one.
#define LARGEST_NUMBER 0x1p53

// A whole number counts as its digits. Anything that is neither that nor a string gives "".
static const char *seed_as_text(cJSON *member, char digits[static TEXT_DECIMAL_SIZE]) {
    if (!cJSON_IsNumber(member))
        return member_text(member);
    double number = member->valuedouble;
    if (number < 0 || number > LARGEST_NUMBER || number != (double)(int64_t)number)
        return "";
    return text_from_number((uint64_t)number, digits);
}

static bool is_valid(const char *text) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    size_t length = strlen(text);
    return length >= 1 && length <= SEED_LIMIT && strspn(text, allowed) == length;
}

Problem seed_read(cJSON *member, char **seed) {
    char digits[TEXT_DECIMAL_SIZE];
    const char *text = seed_as_text(member, digits);
    if (!is_valid(text))
        return PROBLEM_SEED;
    *seed = strdup(text);
    if (!*seed)
        return PROBLEM_INTERNAL;
    for (char *letter = *seed; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return PROBLEM_NONE;
}
