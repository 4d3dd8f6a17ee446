// An error says what is wrong, and then what would be right: someone with only curl should reach a
// win by following them.
#include "errors.h"
#include "language.h"
#include "routes.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

#define PROBLEM_TYPE "application/problem+json; charset=utf-8" // Dart would assume Latin-1

static bool is_about_syntax(Problem problem) {
    return problem == PROBLEM_JSON || problem == PROBLEM_JSON_ENCODING ||
           problem == PROBLEM_JSON_END;
}

static void write_hints(FILE *out, const Exchange *exchange, Problem problem, Language language) {
    const Request *request = exchange->request;
    if (is_about_syntax(problem) && request->headers[HEADER_CONTENT_ENCODING])
        fprintf(out, " %s", problem_hint(HINT_CONTENT_ENCODING, language));
    else if (problem == PROBLEM_JSON && strchr(request->body, '{') &&
             !memchr(request->body, '"', request->body_size))
        fprintf(out, " %s", problem_hint(HINT_QUOTES, language));
    if (problem == PROBLEM_ROUTE_NOT_FOUND || problem == PROBLEM_METHOD) {
        fprintf(out, " %s", problem_hint(HINT_ROUTES, language));
        routes_list(out);
    }
}

// NULL if out of memory.
static char *make_detail(const Exchange *exchange, Problem problem, Language language,
                         const char *example) {
    char *detail = NULL;
    size_t size;
    FILE *out = open_memstream(&detail, &size);
    if (!out)
        return NULL;
    fputs(problem_info(problem)->text[language], out);
    if (*exchange->subject)
        fprintf(out, "%s.", exchange->subject);
    write_hints(out, exchange, problem, language);
    // The game's specification fixes that one sentence.
    if (example && !(problem == PROBLEM_SIZE && language == KOREAN))
        fprintf(out, " %s%s", problem_hint(HINT_BODY, language), example);
    fclose(out);
    return detail;
}

static void add_headers(Exchange *exchange, Problem problem) {
    Reply *reply = exchange->reply;
    if (problem == PROBLEM_METHOD)
        snprintf(exchange->subject, sizeof exchange->subject, "%s",
                 routes_allow(&exchange->match, reply));
    else if (problem_info(problem)->status == 503)
        reply_add_header(reply, "Retry-After", problem == PROBLEM_STORE_UNAVAILABLE ? "1" : "30");
}

void errors_answer(Exchange *exchange, Problem problem) {
    static const char out_of_memory[] =
        "{\"title\":\"Internal Server Error\",\"status\":500,\"code\":\"internal_error\","
        "\"detail\":\"[ERROR] The server ran out of memory. Send the same request again.\"}\n";
    const ProblemInfo *info = problem_info(problem);
    Language language = language_preferred(exchange->request->headers[HEADER_ACCEPT_LANGUAGE]);
    const char *example = info->status == 400 ? exchange->route->example : NULL;
    Reply *reply = exchange->reply;
    add_headers(exchange, problem);
    char *detail = make_detail(exchange, problem, language, example);
    Json json =
        json_problem(&(ProblemBody){.title = statuses[status_index(info->status)].title,
                                    .status = info->status,
                                    .code = info->code,
                                    .detail = detail,
                                    .example = example,
                                    .game = info->status == 409 ? &exchange->op.record : NULL});
    free(detail);
    if ((reply->allocated = json.text))
        reply_set_body(reply, info->status, PROBLEM_TYPE, json.text, json.size);
    else
        reply_set_body(reply, 500, PROBLEM_TYPE, out_of_memory, sizeof out_of_memory - 1);
    reply_add_header(reply, "Content-Language", json.text && language == KOREAN ? "ko" : "en");
}
