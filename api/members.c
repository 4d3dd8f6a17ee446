#include "members.h"
#include "json/parse.h"

#include "bridge/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

static int compare_names(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

// cJSON keeps repeated members. Sorting finds them without comparing every pair.
static const char *repeated_name(const cJSON *object) {
    const char *names[BODY_LIMIT / (sizeof "\"\":0," - 1)];
    size_t count = 0;
    for (const cJSON *item = object->child; item && count < COUNT_OF(names); item = item->next)
        names[count++] = item->string;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (compare_names(&names[i - 1], &names[i]) == 0)
            return names[i];
    return NULL;
}

// The name is a client's text, though known to be UTF-8: it is cut between characters and kept to
// one line.
static Problem refuse_name(Exchange *exchange, Problem problem, const char *name) {
    size_t length = strnlen(name, sizeof exchange->subject - sizeof "\"...\"");
    const uint8_t *split = u8_check((const uint8_t *)name, length);
    length = split ? (size_t)((const char *)split - name) : length;
    snprintf(exchange->subject, sizeof exchange->subject, "\"%.*s%s\"", (int)length, name,
             name[length] ? "..." : "");
    text_flatten(exchange->subject);
    return problem;
}

static Problem refuse_syntax(Exchange *exchange, Problem problem, size_t offset) {
    unsigned char byte = (unsigned char)exchange->request->body[offset];
    if (problem == PROBLEM_JSON_END)
        snprintf(exchange->subject, sizeof exchange->subject, "%zu", offset);
    else
        snprintf(exchange->subject, sizeof exchange->subject,
                 byte > ' ' && byte <= '~' ? "%zu ('%c')" : "%zu (0x%02X)", offset, byte);
    return problem;
}

static bool takes(const Route *route, const char *name) {
    for (size_t i = 0; i < COUNT_OF(route->members) && route->members[i]; i++)
        if (strcasecmp(name, route->members[i]) == 0)
            return true;
    return false;
}

Problem members_read(Exchange *exchange) {
    const Route *route = exchange->route;
    Request *request = exchange->request;
    size_t offset = 0;
    Problem problem =
        json_parse_object(request->body, request->body_size, &exchange->body, &offset);
    if (problem)
        return problem == PROBLEM_INTERNAL ? problem : refuse_syntax(exchange, problem, offset);
    const char *repeated = repeated_name(exchange->body);
    if (repeated)
        return refuse_name(exchange, PROBLEM_JSON_REPEATED, repeated);
    for (const cJSON *item = exchange->body->child; item; item = item->next)
        if (!takes(route, item->string))
            return refuse_name(exchange, PROBLEM_MEMBER, item->string);
    // Ignoring ?command=Q would retry a game that its player meant to quit.
    for (size_t i = 0; i < COUNT_OF(route->members) && route->members[i]; i++)
        if (request_query(request, route->members[i]))
            return refuse_name(exchange, PROBLEM_MEMBER_IN_QUERY, route->members[i]);
    return PROBLEM_NONE;
}

cJSON *member(const Exchange *exchange, const char *name) {
    cJSON *value = cJSON_GetObjectItem(exchange->body, name);
    return cJSON_IsNull(value) ? NULL : value;
}

int32_t member_number(cJSON *value) {
    if (!cJSON_IsNumber(value))
        return text_to_number(member_text(value));
    double number = value->valuedouble; // valueint would saturate, and make 3 of 3.5
    return number >= 0 && number <= INT32_MAX && number == (int32_t)number ? (int32_t)number : -1;
}

const char *member_text(cJSON *value) {
    return cJSON_IsString(value) ? text_trim(value->valuestring) : "";
}
