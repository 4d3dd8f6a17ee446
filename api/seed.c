#include "seed.h"
#include "members.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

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

static bool has_control_character(const uint8_t *text) {
    ucs4_t character;
    const uint8_t *rest = u8_next(&character, text);
    while (rest) {
        if (uc_is_general_category(character, UC_CONTROL))
            return true;
        rest = u8_next(&character, rest);
    }
    return false;
}

// Characters are counted composed, so that 한 is one even if it was sent as its three letters.
static Problem check_length(const uint8_t *text) {
    size_t size;
    uint8_t *composed = u8_normalize(UNINORM_NFC, text, u8_strlen(text), NULL, &size);
    if (!composed)
        return PROBLEM_INTERNAL;
    size_t characters = u8_mbsnlen(composed, size);
    free(composed);
    return characters <= SEED_LIMIT ? PROBLEM_NONE : PROBLEM_SEED;
}

// A paste can bring along a zero-width space or the like. Nobody could see why the bridge differs.
static void remove_invisible(uint8_t *text) {
    uint8_t *next = text;
    while (*next != '\0') {
        ucs4_t character;
        int size = u8_strmbtouc(&character, next);
        if (uc_is_property_default_ignorable_code_point(character))
            u8_move(next, next + size, u8_strlen(next + size) + 1);
        else
            next += size;
    }
}

// This form is part of the stored format. For ASCII it is simply lower case. Folding turns wide and
// no-break spaces into plain ones, so the text is trimmed again afterwards.
static char *fold(const uint8_t *text) {
    size_t size_with_nul = u8_strlen(text) + 1;
    size_t size;
    uint8_t *folded = u8_casefold(text, size_with_nul, NULL, UNINORM_NFKC, NULL, &size);
    if (!folded)
        return NULL;
    remove_invisible(folded);
    char *trimmed = strdup(text_trim((char *)folded));
    free(folded);
    return trimmed;
}

Problem seed_read(cJSON *member, char **seed) {
    char digits[TEXT_DECIMAL_SIZE];
    const uint8_t *text = (const uint8_t *)seed_as_text(member, digits);
    if (*text == '\0' || has_control_character(text))
        return PROBLEM_SEED;
    Problem problem = check_length(text);
    if (problem)
        return problem;
    *seed = fold(text);
    if (!*seed)
        return PROBLEM_INTERNAL;
    return **seed == '\0' ? PROBLEM_SEED : PROBLEM_NONE;
}
