// cJSON parses the body, but it takes more than JSON: any control byte as white space, invalid
// UTF-8, numbers such as 03 and 3., and bad escapes, which silently cut a string short. So one
// pass over the raw bytes finds those.
#include "parse.h"

#include "bridge/text.h"

#include <errno.h>
#include <string.h>
#include <unistr.h>

#define DIGITS "0123456789"
#define WHITE_SPACE " \t\r\n"

// Each of these moves `*at` past one piece of the body, or to its wrong byte and returns false.

static bool pass_escape(char **at) {
    char *letter = ++*at;
    if (!*letter || !strchr("\"\\/bfnrtu", *letter))
        return false;
    size_t digits = *letter == 'u' ? strspn(letter + 1, DIGITS "abcdefABCDEF") : 0;
    *at += 1 + digits;
    // cJSON would end the string at a NUL. U+0001 is as wrong in any name or value, and survives.
    if (strncmp(letter, "u0000", 5) == 0)
        letter[4] = '1';
    return *letter != 'u' || digits >= 4;
}

static bool pass_string(char **at) {
    for (++*at; **at != '"';)
        if ((unsigned char)**at >= ' ' && **at != '\\')
            ++*at;
        else if (**at != '\\' || !pass_escape(at))
            return false;
    ++*at;
    return true;
}

static bool pass_digits(char **at) {
    size_t digits = strspn(*at, DIGITS);
    *at += digits;
    return digits > 0;
}

static bool pass_one_of(char **at, const char *bytes) {
    bool found = **at && strchr(bytes, **at);
    *at += found;
    return found;
}

static bool pass_number(char **at) {
    pass_one_of(at, "-");
    if ((!pass_one_of(at, "0") && !pass_digits(at)) || (pass_one_of(at, ".") && !pass_digits(at)))
        return false;
    if (!pass_one_of(at, "eE"))
        return **at < '0' || **at > '9';
    pass_one_of(at, "+-");
    return pass_digits(at);
}

static bool pass_piece(char **at) {
    if (**at == '"')
        return pass_string(at);
    if (**at == '-' || (**at >= '0' && **at <= '9'))
        return pass_number(at);
    return pass_one_of(at, "{}:," WHITE_SPACE "[]truefalsn");
}

// The first byte that is wrong whatever its place, or NULL.
static const char *wrong_byte(char *at, const char *end) {
    while (at < end)
        if (!pass_piece(&at))
            return at;
    return NULL;
}

// Where a member's name has no quote, cJSON points one byte too far.
static const char *corrected(const char *start, const char *broke) {
    const char *before = broke - 1;
    while (before > start && strchr(WHITE_SPACE, before[-1]))
        before--;
    bool name_expected =
        before > start && strchr("{,", before[-1]) && !memchr(start, '[', (size_t)(before - start));
    return name_expected && !strchr("\"" WHITE_SPACE, broke[-1]) ? broke - 1 : broke;
}

// The first place at which the text stops being one object, or NULL.
static const char *parse(char *start, const char *end, cJSON **object) {
    if (*start != '{')
        return start;
    const char *wrong = wrong_byte(start, end);
    const char *broke = NULL;
    // Text after the value is refused only if the length counts the NUL.
    *object = cJSON_ParseWithLengthOpts(start, (size_t)(end - start) + 1, &broke, true);
    if (*object || (wrong && !*wrong)) // cJSON would blame the start of a string that has no end
        return wrong;
    broke = corrected(start, broke);
    return wrong && (wrong < broke || *broke == '\\') ? wrong : broke;
}

Problem json_parse_object(char *body, size_t size, cJSON **object, size_t *offset) {
    size_t skipped = body ? text_bom_length(body) : 0; // cJSON misses one before a short body
    skipped += body ? strspn(body + skipped, WHITE_SPACE) : 0;
    if (!body || skipped == size ||
        (strncmp(body + skipped, "null", 4) == 0 &&
         skipped + 4 + strspn(body + skipped + 4, WHITE_SPACE) == size)) {
        *object = cJSON_CreateObject();
        return *object ? PROBLEM_NONE : PROBLEM_INTERNAL;
    }
    errno = 0;
    const char *invalid = (const char *)u8_check((const uint8_t *)body, size);
    const char *broke = invalid ? invalid : parse(body + skipped, body + size, object);
    if (!broke)
        return PROBLEM_NONE;
    if (errno == ENOMEM)
        return PROBLEM_INTERNAL;
    *offset = (size_t)(broke - body);
    if (invalid)
        return PROBLEM_JSON_ENCODING;
    return *offset == size ? PROBLEM_JSON_END : PROBLEM_JSON;
}
