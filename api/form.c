#include "form.h"

#include "common/text.h"

#include <string.h>
#include <unistr.h>

#define FORM_TYPE "application/x-www-form-urlencoded"
#define WHITE_SPACE " \t\r\n"

// curl gives a form's type to JSON too, so the body must also begin with a name and an =. No name
// has the marks with which JSON begins, whole or broken.
bool form_is_body_of(const Request *request) {
    const char *type = request->headers[HEADER_CONTENT_TYPE];
    if (!request->body || !type)
        return false;
    const char *name = request->body + text_bom_length(request->body);
    name += strspn(name, WHITE_SPACE);
    size_t name_length = strcspn(name, "={[\"'" WHITE_SPACE);
    if (name_length == 0 || name[name_length] != '=')
        return false;
    return text_first_word_is(type, ";," WHITE_SPACE, FORM_TYPE);
}

static void replace_bytes(char *bytes, size_t size, char from, char to) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == from)
            bytes[i] = to;
    }
}

// A NUL would cut a text short. U+0001 is as wrong in any name or value, and survives.
static void replace_nuls(char *bytes, size_t size) {
    replace_bytes(bytes, size, '\0', '\x01');
}

// Decodes a name or a value in its place in the body, and returns whether it is UTF-8.
static bool decode(char *text) {
    replace_bytes(text, strlen(text), '+', ' ');
    size_t length = http_unescape(text);
    replace_nuls(text, length);
    return u8_check((const uint8_t *)text, length) == NULL;
}

// A field with no = has an empty value. Afterwards, `field` holds its name alone.
static Problem add_field(cJSON *object, char *field) {
    char *value = field;
    char *name = strsep(&value, "=");
    if (!decode(name))
        return PROBLEM_FORM_ENCODING;
    if (value && !decode(value))
        return PROBLEM_FORM_ENCODING;
    if (!cJSON_AddStringToObject(object, name, value ? value : ""))
        return PROBLEM_INTERNAL;
    return PROBLEM_NONE;
}

Problem form_parse_object(char *body, size_t size, cJSON **object, const char **wrong_field) {
    *object = cJSON_CreateObject();
    if (!*object)
        return PROBLEM_INTERNAL;
    replace_nuls(body, size);
    char *rest = text_trim(body + text_bom_length(body));
    while (rest) {
        char *field = strsep(&rest, "&");
        if (*field == '\0')
            continue;
        Problem problem = add_field(*object, field);
        if (problem) {
            *wrong_field = field;
            return problem;
        }
    }
    return PROBLEM_NONE;
}
