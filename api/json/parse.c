// cJSON parses the body. This file adds the checks that cJSON leaves out, and finds the very byte
// at which a bad body breaks.
#include "parse.h"
#include "strict.h"

#include "common/text.h"

#include <errno.h>
#include <string.h>
#include <unistr.h>

#define WHITE_SPACE " \t\r\n"

// Returns whether a member's name belongs at that byte. No body of ours has an array, and after one
// has begun, this does not try to tell.
static bool expects_name_at(const char *start, const char *byte) {
    const char *after_token = byte;
    while (after_token > start && strchr(WHITE_SPACE, after_token[-1]))
        after_token--;
    if (after_token <= start || !strchr("{,", after_token[-1]))
        return false;
    return memchr(start, '[', (size_t)(after_token - start)) == NULL;
}

// Where a member's name has no quote, cJSON points one byte too far.
static const char *correct_cjson_position(const char *start, const char *position) {
    const char *previous = position - 1;
    if (expects_name_at(start, previous) && !strchr("\"" WHITE_SPACE, *previous))
        return previous;
    return position;
}

// Returns the first byte at which the text stops being one object, or NULL.
static const char *parse_object(char *start, const char *end, cJSON **object) {
    if (*start != '{')
        return start;
    const char *wrong_byte = strict_find_wrong_byte(start, end);
    const char *stopped_at = NULL;
    // cJSON refuses text after the value only if the length counts the NUL.
    *object = cJSON_ParseWithLengthOpts(start, (size_t)(end - start) + 1, &stopped_at, true);
    if (*object)
        return wrong_byte;
    // cJSON would blame the start of a string that has no end.
    if (wrong_byte && *wrong_byte == '\0')
        return wrong_byte;
    stopped_at = correct_cjson_position(start, stopped_at);
    // In a bad escape, cJSON blames the backslash, and we blame the byte after it.
    if (wrong_byte && (wrong_byte < stopped_at || *stopped_at == '\\'))
        return wrong_byte;
    return stopped_at;
}

static char *skip_white_space(char *text) {
    return text + strspn(text, WHITE_SPACE);
}

static bool is_empty_or_null(char *start, const char *end) {
    if (start == end)
        return true;
    return strncmp(start, "null", 4) == 0 && skip_white_space(start + 4) == end;
}

static Problem make_empty_object(cJSON **object) {
    *object = cJSON_CreateObject();
    return *object ? PROBLEM_NONE : PROBLEM_INTERNAL;
}

Problem json_parse_object(char *body, size_t size, cJSON **object, size_t *offset) {
    if (!body)
        return make_empty_object(object);
    const char *end = body + size;
    // cJSON misses a byte-order mark before a short body.
    char *start = skip_white_space(body + text_bom_length(body));
    if (is_empty_or_null(start, end))
        return make_empty_object(object);

    const char *not_utf8 = (const char *)u8_check((const uint8_t *)body, size);
    if (not_utf8) {
        *offset = (size_t)(not_utf8 - body);
        return PROBLEM_JSON_ENCODING;
    }

    // Only errno tells cJSON's lack of memory from a bad body.
    errno = 0;
    const char *broken_at = parse_object(start, end, object);
    if (!broken_at)
        return PROBLEM_NONE;
    if (errno == ENOMEM)
        return PROBLEM_INTERNAL;
    *offset = (size_t)(broken_at - body);
    return broken_at == end ? PROBLEM_JSON_END : PROBLEM_JSON;
}
