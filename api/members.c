#include "members.h"
#include "form.h"
#include "json/parse.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

// The shortest member is one letter of a form, with its &.
enum { MOST_MEMBERS_IN_BODY = BODY_LIMIT / 2 };

static int compare_names(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

// cJSON keeps repeated members. Sorting finds them without comparing every pair.
static const char *find_repeated_name(const cJSON *object) {
    const char *names[MOST_MEMBERS_IN_BODY];
    size_t count = 0;
    for (const cJSON *item = object->child; item && count < COUNT_OF(names); item = item->next) {
        names[count] = item->string;
        count++;
    }
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (strcasecmp(names[i - 1], names[i]) == 0)
            return names[i];
    }
    return NULL;
}

// The name is a client's text. It is kept to one line, and cut where it gets too long or stops
// being UTF-8.
static Problem refuse_name(Exchange *exchange, Problem problem, const char *name) {
    size_t room = sizeof exchange->subject - sizeof "\"...\"";
    size_t length = strnlen(name, room);
    const char *cut_character = (const char *)u8_check((const uint8_t *)name, length);
    if (cut_character)
        length = (size_t)(cut_character - name);
    const char *ellipsis = name[length] != '\0' ? "..." : "";
    snprintf(exchange->subject, sizeof exchange->subject, "\"%.*s%s\"", (int)length, name,
             ellipsis);
    text_flatten(exchange->subject);
    return problem;
}

static Problem refuse_syntax(Exchange *exchange, Problem problem, size_t offset) {
    unsigned char byte = (unsigned char)exchange->request->body[offset];
    bool is_printable = byte > ' ' && byte <= '~';
    if (problem == PROBLEM_JSON_END)
        snprintf(exchange->subject, sizeof exchange->subject, "%zu", offset);
    else if (is_printable)
        snprintf(exchange->subject, sizeof exchange->subject, "%zu ('%c')", offset, byte);
    else
        snprintf(exchange->subject, sizeof exchange->subject, "%zu (0x%02X)", offset, byte);
    return problem;
}

static bool takes_member(const Route *route, const char *name) {
    for (size_t i = 0; i < MEMBER_LIMIT && route->members[i]; i++) {
        if (strcasecmp(name, route->members[i]) == 0)
            return true;
    }
    return false;
}

static Problem check_names(Exchange *exchange) {
    const Route *route = exchange->route;
    const char *repeated = find_repeated_name(exchange->body);
    if (repeated)
        return refuse_name(exchange, PROBLEM_JSON_REPEATED, repeated);
    for (const cJSON *item = exchange->body->child; item; item = item->next) {
        if (!takes_member(route, item->string))
            return refuse_name(exchange, PROBLEM_MEMBER, item->string);
    }
    // Ignoring ?command=Q would retry a game that its player meant to quit.
    for (size_t i = 0; i < MEMBER_LIMIT && route->members[i]; i++) {
        if (request_query(exchange->request, route->members[i]))
            return refuse_name(exchange, PROBLEM_MEMBER_IN_QUERY, route->members[i]);
    }
    return PROBLEM_NONE;
}

static Problem read_form(Exchange *exchange) {
    Request *request = exchange->request;
    const char *field = NULL;
    Problem problem = form_parse_object(request->body, request->body_size, &exchange->body, &field);
    if (problem == PROBLEM_FORM_ENCODING)
        return refuse_name(exchange, problem, field);
    return problem;
}

static bool is_multipart(const Request *request) {
    const char *type = request->headers[HEADER_CONTENT_TYPE];
    return type && text_first_word_is(type, "/", "multipart");
}

static Problem read_json(Exchange *exchange) {
    Request *request = exchange->request;
    size_t offset = 0;
    Problem problem =
        json_parse_object(request->body, request->body_size, &exchange->body, &offset);
    if (problem == PROBLEM_NONE || problem == PROBLEM_INTERNAL)
        return problem;
    // JSON may have any type, so the type is blamed only for a body that is not JSON.
    if (is_multipart(request))
        return PROBLEM_MULTIPART;
    return refuse_syntax(exchange, problem, offset);
}

Problem members_read(Exchange *exchange) {
    bool is_form = form_is_body_of(exchange->request);
    Problem problem = is_form ? read_form(exchange) : read_json(exchange);
    if (problem)
        return problem;
    return check_names(exchange);
}

cJSON *member(const Exchange *exchange, const char *name) {
    cJSON *value = cJSON_GetObjectItem(exchange->body, name);
    return cJSON_IsNull(value) ? NULL : value;
}

int32_t member_number(cJSON *value) {
    if (!cJSON_IsNumber(value))
        return text_to_number(member_text(value));
    double number = value->valuedouble; // valueint would saturate, and make 3 of 3.5.
    if (number < 0 || number > INT32_MAX || number != (int32_t)number)
        return -1;
    return (int32_t)number;
}

const char *member_text(cJSON *value) {
    return cJSON_IsString(value) ? text_trim(value->valuestring) : "";
}
