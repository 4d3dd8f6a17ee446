// An error says what is wrong, and then what would be right: someone with only curl should reach a
// win by following them.
#include "errors.h"
#include "answer.h"
#include "routes.h"

#include <stdlib.h>
#include <string.h>

// This advice can follow a problem's text.
// clang-format off
static Words correct_body = WORDS("A correct body: ", "올바른 본문: ");
static Words real_routes = WORDS("The game's routes: ", "게임 경로: ");
static Words lost_quotes = WORDS(
    "If your shell removed the double quotes, put the body in a file and use -d \"@body.json\".",
    "셸이 큰따옴표를 지웠다면 본문을 파일에 넣고 -d \"@body.json\"으로 보내 주세요.");
static Words compressed_body = WORDS(
    "The request has a Content-Encoding header, but the body must be sent uncompressed.",
    "요청에 Content-Encoding 헤더가 있지만, 본문은 압축하지 않고 보내야 합니다.");
// clang-format on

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

static void write_hints(FILE *out, const Exchange *exchange, Problem problem, Language language) {
    const Request *request = exchange->request;
    Spelling spelling = answer_spelling(exchange);
    if (is_about_syntax(problem) && request->headers[HEADER_CONTENT_ENCODING]) {
        fprintf(out, " %s", compressed_body[language]);
    } else if (problem == PROBLEM_JSON && spelling == SPELLING_JSON &&
               has_lost_its_quotes(request)) {
        fprintf(out, " %s", lost_quotes[language]);
    } else if (problem == PROBLEM_ROUTE_NOT_FOUND || problem == PROBLEM_METHOD) {
        fprintf(out, " %s", real_routes[language]);
        routes_list(out, spelling);
    }
}

// Returns a correct body to show with the problem, or NULL. There may be no route yet.
static const char *example_for(const Exchange *exchange, Problem problem) {
    if (problem_info(problem).status != 400 || !exchange->route)
        return NULL;
    return exchange->route->examples[answer_spelling(exchange)];
}

// Returns text that the caller frees, or NULL if memory has run out.
static char *make_detail(const Exchange *exchange, Problem problem, Language language) {
    char *detail = NULL;
    size_t size;
    FILE *out = open_memstream(&detail, &size);
    if (!out)
        return NULL;
    fputs(problem_text(problem, answer_spelling(exchange), language), out);
    if (exchange->subject[0] != '\0')
        fprintf(out, "%s.", exchange->subject);
    write_hints(out, exchange, problem, language);
    // The game's specification gives this one message word for word, so nothing is added to it.
    bool is_specified = problem == PROBLEM_SIZE && language == KOREAN;
    const char *example = example_for(exchange, problem);
    if (example && !is_specified)
        fprintf(out, " %s%s", correct_body[language], example);
    fclose(out);
    return detail;
}

// Returns false if memory has run out.
static bool answer_with_detail(Exchange *exchange, Problem problem, Language language) {
    ProblemInfo info = problem_info(problem);
    char *detail = make_detail(exchange, problem, language);
    if (!detail)
        return false;
    ProblemBody body = {
        .title = info.title,
        .status = info.status,
        .code = info.code,
        .detail = detail,
        .example = example_for(exchange, problem),
        .game = info.status == 409 ? &exchange->op.record : NULL,
    };
    bool answered = answer_problem(exchange, &body) == PROBLEM_NONE;
    free(detail);
    return answered;
}

void errors_answer(Exchange *exchange, Problem problem) {
    Reply *reply = exchange->reply;
    int status = problem_info(problem).status;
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
