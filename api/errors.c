// An error says what is wrong, and then what would be right: someone with only curl should reach a
// win by following them.
#include "errors.h"
#include "answer.h"
#include "routes.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

// This reply needs no memory.
static const char out_of_memory[] =
    "{\"title\":\"Internal Server Error\",\"status\":500,\"code\":\"internal_error\","
    "\"detail\":\"[ERROR] The server ran out of memory. Send the same request again.\"}\n";

static bool is_about_syntax(Problem problem) {
    return problem == PROBLEM_JSON || problem == PROBLEM_JSON_ENCODING ||
           problem == PROBLEM_JSON_END;
}

// Some shells make {size:3} of {"size":3}.
static bool has_lost_its_quotes(const Request *request) {
    return strchr(request->body, '{') && !memchr(request->body, '"', request->body_size);
}

static void write_hints(FILE *out, const Request *request, Problem problem, Language language) {
    if (is_about_syntax(problem) && request->headers[HEADER_CONTENT_ENCODING]) {
        fprintf(out, " %s", problem_hint(HINT_CONTENT_ENCODING, language));
    } else if (problem == PROBLEM_JSON && has_lost_its_quotes(request)) {
        fprintf(out, " %s", problem_hint(HINT_QUOTES, language));
    } else if (problem == PROBLEM_ROUTE_NOT_FOUND || problem == PROBLEM_METHOD) {
        fprintf(out, " %s", problem_hint(HINT_ROUTES, language));
        routes_list(out);
    }
}

// Returns a correct body to show with the problem, or NULL.
static const char *example_for(const Exchange *exchange, Problem problem) {
    return problem_info(problem)->status == 400 ? exchange->route->example : NULL;
}

// Returns text that the caller frees, or NULL if memory has run out.
static char *make_detail(const Exchange *exchange, Problem problem, Language language) {
    char *detail = NULL;
    size_t size;
    FILE *out = open_memstream(&detail, &size);
    if (!out)
        return NULL;
    fputs(problem_info(problem)->text[language], out);
    if (exchange->subject[0] != '\0')
        fprintf(out, "%s.", exchange->subject);
    write_hints(out, exchange->request, problem, language);
    // The game's specification gives this one message word for word, so nothing is added to it.
    bool is_specified = problem == PROBLEM_SIZE && language == KOREAN;
    const char *example = example_for(exchange, problem);
    if (example && !is_specified)
        fprintf(out, " %s%s", problem_hint(HINT_BODY, language), example);
    fclose(out);
    return detail;
}

// Returns false if memory has run out.
static bool answer_with_detail(Exchange *exchange, Problem problem, Language language) {
    const ProblemInfo *info = problem_info(problem);
    char *detail = make_detail(exchange, problem, language);
    if (!detail)
        return false;
    ProblemBody body = {
        .title = status_title(info->status),
        .status = info->status,
        .code = info->code,
        .detail = detail,
        .example = example_for(exchange, problem),
        .game = info->status == 409 ? &exchange->op.record : NULL,
    };
    bool answered = answer_problem(exchange, &body) == PROBLEM_NONE;
    free(detail);
    return answered;
}

void errors_answer(Exchange *exchange, Problem problem) {
    Reply *reply = exchange->reply;
    int status = problem_info(problem)->status;
    if (problem == PROBLEM_METHOD) {
        const char *methods = routes_add_allow(&exchange->match, reply);
        snprintf(exchange->subject, sizeof exchange->subject, "%s", methods);
    }
    if (status == 503)
        reply_add_header(reply, "Retry-After", problem == PROBLEM_STORE_UNAVAILABLE ? "1" : "30");

    Language language = answer_language(exchange);
    if (!answer_with_detail(exchange, problem, language)) {
        language = ENGLISH;
        reply_set_body(reply, 500, PROBLEM_TYPE, out_of_memory, strlen(out_of_memory));
    }
    reply_add_header(reply, "Content-Language", language_code(language));
}
