#include "members.h"
#include "parse.h"

#include "bridge/text.h"

#include <stdlib.h>
#include <string.h>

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

Problem members_read(Members *members, Request *request, unsigned allowed) {
    *members = (Members){0};
    Problem problem = json_parse_object(request->body, request->body_size, &members->object);
    if (problem)
        return problem;
    if ((members->culprit = repeated_name(members->object)))
        return PROBLEM_JSON_REPEATED;
    for (cJSON *item = members->object->child; item; item = item->next) {
        Member member = member_named(item->string);
        if (!(allowed & 1U << member)) {
            members->culprit = item->string;
            return PROBLEM_MEMBER;
        }
        members->values[member] = cJSON_IsNull(item) ? NULL : item;
    }
    // Ignoring ?command=Q would retry a game that its player meant to quit.
    unsigned misplaced = request->query_members & allowed;
    if (!misplaced)
        return PROBLEM_NONE;
    members->culprit = member_name((Member)__builtin_ctz(misplaced));
    return PROBLEM_MEMBER_IN_QUERY;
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
