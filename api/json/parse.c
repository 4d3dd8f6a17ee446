// cJSON parses the body, but it takes more than JSON: any control byte as white space, invalid
// UTF-8, numbers such as 03 and 3., and bad escapes, which silently cut a string short. So one
// pass over the raw bytes refuses those first.
#include "parse.h"

#include "bridge/text.h"

#include <errno.h>
#include <string.h>

#define DIGITS "0123456789"
#define WHITE_SPACE " \t\r\n"

// The length of the UTF-8 character at `text`, or 0 if it is not one (RFC 3629, section 4).
static int character_length(const char *text) {
    const unsigned char *byte = (const unsigned char *)text;
    if (byte[0] < 0x80)
        return 1;
    if (byte[0] < 0xC2 || byte[0] > 0xF4)
        return 0;
    int length = 2 + (byte[0] >= 0xE0) + (byte[0] >= 0xF0);
    for (int i = 1; i < length; i++)
        if ((byte[i] & 0xC0) != 0x80)
            return 0;
    bool overlong = (byte[0] == 0xE0 && byte[1] < 0xA0) || (byte[0] == 0xF0 && byte[1] < 0x90);
    bool no_character = (byte[0] == 0xED && byte[1] > 0x9F) || (byte[0] == 0xF4 && byte[1] > 0x8F);
    return overlong || no_character ? 0 : length;
}

// Each of these moves `*at` past one piece of the body.

static Problem check_escape(char **at) {
    char *letter = *at + 1;
    if (!*letter || !strchr("\"\\/bfnrtu", *letter) ||
        (*letter == 'u' && strspn(letter + 1, DIGITS "abcdefABCDEF") < 4))
        return PROBLEM_JSON_ESCAPE;
    // cJSON would end the string at a NUL. U+0001 is as wrong in any name or value, and survives.
    if (strncmp(letter, "u0000", 5) == 0)
        letter[4] = '1';
    *at += 2;
    return PROBLEM_NONE;
}

static Problem check_string(char **at) {
    for (++*at; **at != '"';) {
        int length = character_length(*at);
        if ((unsigned char)**at < ' ')
            return PROBLEM_JSON;
        if (length == 0)
            return PROBLEM_JSON_ENCODING;
        if (**at != '\\')
            *at += length;
        else if (check_escape(at))
            return PROBLEM_JSON_ESCAPE;
    }
    ++*at;
    return PROBLEM_NONE;
}

static Problem check_number(char **at) {
    char *whole = *at + (**at == '-');
    size_t digits = strspn(whole, DIGITS);
    *at = whole + strspn(whole, DIGITS ".eE+-");
    bool bare_point = whole[digits] == '.' && strspn(whole + digits + 1, DIGITS) == 0;
    return digits == 0 || (digits > 1 && *whole == '0') || bare_point ? PROBLEM_JSON : PROBLEM_NONE;
}

static Problem check_bytes(char *at, const char *end) {
    Problem problem = PROBLEM_NONE;
    while (at < end && !problem) {
        if (*at == '"')
            problem = check_string(&at);
        else if (*at == '-' || (*at >= '0' && *at <= '9'))
            problem = check_number(&at);
        else if ((*at >= ' ' && *at <= '~') || *at == '\t' || *at == '\r' || *at == '\n')
            at++;
        else
            problem = PROBLEM_JSON;
    }
    return problem;
}

// Says what a body that is not JSON looks like instead.
static Problem diagnose(const char *body, size_t size, Problem found) {
    bool byte_order_mark = strncmp(body, "\xFF\xFE", 2) == 0 || strncmp(body, "\xFE\xFF", 2) == 0;
    if (byte_order_mark || (size >= 2 && !body[0] != !body[1]))
        return PROBLEM_JSON_UTF16;
    const char *start = body + strspn(body, WHITE_SPACE);
    if (*start == '{') {
        char next = start[1 + strspn(start + 1, WHITE_SPACE)];
        return next && !strchr("\"},", next) ? PROBLEM_JSON_QUOTES : found;
    }
    if (*start == '\'' || strncmp(start, "\"{", 2) == 0)
        return PROBLEM_JSON_QUOTES;
    bool multipart = strncmp(start, "--", 2) == 0;
    return multipart || start[strcspn(start, "=\"{[")] == '=' ? PROBLEM_JSON_FORM : found;
}

Problem json_parse_object(char *body, size_t size, cJSON **object) {
    size_t mark = body ? text_bom_length(body) : 0; // cJSON misses one before a short body
    if (!body || mark + strspn(body + mark, WHITE_SPACE) == size) {
        *object = cJSON_CreateObject();
        return *object ? PROBLEM_NONE : PROBLEM_INTERNAL;
    }
    body += mark;
    size -= mark;
    Problem problem = check_bytes(body, body + size);
    errno = 0;
    // Text after the value is refused only if the length counts the NUL.
    *object = problem ? NULL : cJSON_ParseWithLengthOpts(body, size + 1, NULL, true);
    if (cJSON_IsObject(*object))
        return PROBLEM_NONE;
    if (!*object && errno == ENOMEM)
        return PROBLEM_INTERNAL;
    return diagnose(body, size, problem ? problem : PROBLEM_JSON);
}
