#include "problem.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    int number;
    const char *title;
} Status;

// libmicrohttpd has these titles too, but the one for 413 differs between its versions.
static const Status bad_request = {400, "Bad Request"};
static const Status not_found = {404, "Not Found"};
static const Status method_not_allowed = {405, "Method Not Allowed"};
static const Status conflict = {409, "Conflict"};
static const Status content_too_large = {413, "Content Too Large"};
static const Status too_many_requests = {429, "Too Many Requests"};
static const Status internal_server_error = {500, "Internal Server Error"};
static const Status service_unavailable = {503, "Service Unavailable"};
// A problem that only the console reports has no status and no code.
static const Status no_status = {0, NULL};

// clang-format off
#define ERROR_WORDS(english, korean) WORDS("[ERROR] " english, "[ERROR] " korean)

#define ROW(http_status, error_code, english, korean) (ProblemInfo){ \
    .status = (http_status).number, \
    .title = (http_status).title, \
    .code = (error_code), \
    .text = ERROR_WORDS(english, korean), \
}

#define ROW_WITH_FORM_TEXT(http_status, error_code, english, korean, form_english, form_korean) \
(ProblemInfo){ \
    .status = (http_status).number, \
    .title = (http_status).title, \
    .code = (error_code), \
    .text = ERROR_WORDS(english, korean), \
    .form_text = ERROR_WORDS(form_english, form_korean), \
}

// This table is a switch, so that the compiler asks for the row of each new problem.
// NOLINTNEXTLINE(readability-function-size)
ProblemInfo problem_info(Problem problem) {
    switch (problem) {
    case PROBLEM_NONE:
        break;
    case PROBLEM_JSON:
        return ROW(bad_request, "invalid_json",
            "The body must be a form or one JSON object. It breaks at byte offset: ",
            "본문은 폼이거나 JSON 객체 하나여야 합니다. 잘못된 바이트의 위치: ");
    case PROBLEM_JSON_ENCODING:
        return ROW(bad_request, "invalid_json",
            "The body is not valid UTF-8. It breaks at byte offset: ",
            "본문이 올바른 UTF-8이 아닙니다. 잘못된 바이트의 위치: ");
    case PROBLEM_JSON_END:
        return ROW(bad_request, "invalid_json",
            "The body ends before its JSON object does, at byte offset: ",
            "JSON 객체가 끝나기 전에 본문이 끝났습니다. 끝난 위치: ");
    case PROBLEM_JSON_REPEATED:
        return ROW_WITH_FORM_TEXT(bad_request, "invalid_json",
            "A member is repeated in the body: ",
            "본문에 같은 멤버가 두 번 이상 있습니다: ",
            "A field is repeated in the body: ",
            "본문에 같은 필드가 두 번 이상 있습니다: ");
    case PROBLEM_FORM_ENCODING:
        return ROW(bad_request, "invalid_json",
            "This field of the form is not valid UTF-8: ",
            "폼의 이 필드가 올바른 UTF-8이 아닙니다: ");
    case PROBLEM_MULTIPART:
        return ROW_WITH_FORM_TEXT(bad_request, "invalid_json",
            "A multipart body is not taken. With curl, write -d in the place of -F. "
            "In a browser, send JSON or URLSearchParams in the place of FormData.",
            "multipart 본문은 받지 않습니다. curl에서는 -F 대신 -d를 쓰고, "
            "브라우저에서는 FormData 대신 JSON이나 URLSearchParams를 보내 주세요.",
            "A multipart body is not taken. Write -d in the place of -F.",
            "multipart 본문은 받지 않습니다. -F 대신 -d를 써 주세요.");
    case PROBLEM_MEMBER:
        return ROW_WITH_FORM_TEXT(bad_request, "unknown_member",
            "This route does not take the member: ",
            "이 경로에서 받지 않는 멤버입니다: ",
            "This route does not take the field: ",
            "이 경로에서 받지 않는 필드입니다: ");
    case PROBLEM_MEMBER_IN_QUERY:
        return ROW_WITH_FORM_TEXT(bad_request, "unknown_member",
            "This member belongs in the JSON body, not in the query string: ",
            "쿼리 문자열이 아니라 JSON 본문에 넣어야 하는 멤버입니다: ",
            "This field belongs after -d, not in the address: ",
            "주소가 아니라 -d 뒤에 적어야 하는 필드입니다: ");
    case PROBLEM_SIZE:
        return ROW(bad_request, "invalid_size",
            "The bridge length must be a number from 3 to 20.",
            "다리 길이는 3부터 20 사이의 숫자여야 합니다.");
    case PROBLEM_MOVE:
        return ROW(bad_request, "invalid_move",
            "The move must be U (up) or D (down).",
            "이동할 칸은 U(위) 또는 D(아래)여야 합니다.");
    case PROBLEM_MOVE_CASE:
        return ROW(bad_request, "invalid_move",
            "The move must be in upper case: U (up) or D (down).",
            "이동할 칸은 대문자 U(위) 또는 D(아래)여야 합니다.");
    case PROBLEM_COMMAND:
        return ROW(bad_request, "invalid_command",
            "The command must be R (retry) or Q (quit).",
            "명령은 R(재시도) 또는 Q(종료)여야 합니다.");
    case PROBLEM_COMMAND_CASE:
        return ROW(bad_request, "invalid_command",
            "The command must be in upper case: R (retry) or Q (quit).",
            "명령은 대문자 R(재시도) 또는 Q(종료)여야 합니다.");
    case PROBLEM_VERSION:
        return ROW(bad_request, "invalid_version",
            "The version must be a whole number from 0 to 2147483647.",
            "버전은 0부터 2147483647 사이의 정수여야 합니다.");
    case PROBLEM_AFTER:
        return ROW(bad_request, "invalid_version",
            "The value of after must be a version: a whole number from 0 to 2147483647.",
            "after의 값은 버전, 즉 0부터 2147483647 사이의 정수여야 합니다.");
    case PROBLEM_WAIT:
        return ROW(bad_request, "invalid_wait",
            "The value of wait must be a whole number of seconds from 1 to 25. A larger one means 25.",
            "wait의 값은 1부터 25 사이의 정수(초)여야 합니다. 더 큰 수는 25로 봅니다.");
    case PROBLEM_SEED:
        return ROW(bad_request, "invalid_seed",
            "The seed must be 1 to 64 characters with no control character, such as \"2027-01-01\", "
            "and cannot be given with a bridge.",
            "시드는 \"2027-01-01\"처럼 제어 문자가 없는 1~64자여야 하며, "
            "bridge와 함께 보낼 수 없습니다.");
    case PROBLEM_BRIDGE:
        return ROW(bad_request, "invalid_bridge",
            "The bridge must be 3 to 20 upper-case letters, each U or D.",
            "다리는 대문자 U와 D로 이루어진 3~20자의 문자열이어야 합니다.");
    case PROBLEM_BRIDGE_SIZE:
        return ROW(bad_request, "invalid_bridge",
            "The length does not agree with the preset bridge.",
            "다리 길이가 미리 지정한 다리와 맞지 않습니다.");
    case PROBLEM_PRESET_DISABLED:
        return ROW(bad_request, "preset_disabled",
            "A bridge can be chosen only on a server started with --allow-preset.",
            "다리는 --allow-preset으로 시작한 서버에서만 지정할 수 있습니다.");
    case PROBLEM_GAME_NOT_FOUND:
        return ROW(not_found, "game_not_found",
            "There is no such game. It may have expired or been deleted.",
            "게임을 찾을 수 없습니다. 만료되었거나 삭제되었을 수 있습니다.");
    case PROBLEM_GAME_ID:
        return ROW_WITH_FORM_TEXT(not_found, "game_not_found",
            "A game's id is 32 hexadecimal digits: the \"id\" in the reply to POST /games.",
            "게임 id는 16진수 32자리입니다. POST /games의 응답에 있는 \"id\"를 사용해 주세요.",
            "A game's id is 32 hexadecimal digits. Paste the whole of a line that the game printed.",
            "게임 id는 16진수 32자리입니다. 게임이 출력한 줄을 빠짐없이 붙여 넣어 주세요.");
    case PROBLEM_ROUTE_NOT_FOUND:
        return ROW(not_found, "route_not_found",
            "There is no such route. GET /openapi.yaml describes them all.",
            "없는 경로입니다. GET /openapi.yaml에서 경로를 확인해 주세요.");
    case PROBLEM_METHOD:
        return ROW(method_not_allowed, "method_not_allowed",
            "This route does not take that method. It takes: ",
            "이 경로에서 받지 않는 메서드입니다. 받는 메서드: ");
    case PROBLEM_RETRY_REQUIRED:
        return ROW_WITH_FORM_TEXT(conflict, "retry_required",
            "You fell. Before moving, POST /games/{id}/retry with {\"command\": \"R\"} to retry, "
            "or \"Q\" to quit.",
            "다리에서 떨어졌습니다. 먼저 POST /games/{id}/retry에 {\"command\": \"R\"}(재시도) 또는 "
            "\"Q\"(종료)를 보내 주세요.",
            "You fell. Retry or quit before you move.",
            "다리에서 떨어졌습니다. 이동하기 전에 재시도하거나 종료해 주세요.");
    case PROBLEM_NOT_FALLEN:
        return ROW_WITH_FORM_TEXT(conflict, "not_fallen",
            "You can retry or quit only after a fall. To move, POST /games/{id}/moves with "
            "{\"move\": \"U\"} or \"D\".",
            "재시도와 종료는 떨어진 뒤에만 할 수 있습니다. 이동하려면 POST /games/{id}/moves에 "
            "{\"move\": \"U\"} 또는 \"D\"를 보내 주세요.",
            "You can retry or quit only after a fall.",
            "재시도와 종료는 떨어진 뒤에만 할 수 있습니다.");
    case PROBLEM_GAME_OVER:
        return ROW(conflict, "game_over",
            "The game is over. POST /games starts another.",
            "이미 끝난 게임입니다. 새 게임은 POST /games로 시작합니다.");
    case PROBLEM_STALE_VERSION:
        return ROW(conflict, "stale_version",
            "The game is not at that version. Go on from the game in this reply.",
            "게임의 현재 버전과 다릅니다. 이 응답에 담긴 게임에서 이어 가세요.");
    case PROBLEM_BODY_TOO_LARGE:
        return ROW(content_too_large, "body_too_large",
            "The body must be at most 4096 bytes.",
            "본문은 4096바이트 이하여야 합니다.");
    case PROBLEM_RATE_LIMITED:
        return ROW(too_many_requests, "rate_limited",
            "Too many new games from this address in one minute (--create-rate). Try again later.",
            "이 주소에서 1분 동안 만든 게임이 너무 많습니다(--create-rate). 잠시 후 다시 시도해 주세요.");
    case PROBLEM_INTERNAL:
        return ROW(internal_server_error, "internal_error",
            "The server ran out of memory. Send the same request again.",
            "서버의 메모리가 부족합니다. 같은 요청을 다시 보내 주세요.");
    case PROBLEM_SERVER_FULL:
        return ROW(service_unavailable, "server_full",
            "The server has no room for another game (--max-games). Try again later.",
            "서버에 새 게임을 만들 자리가 없습니다(--max-games). 잠시 후 다시 시도해 주세요.");
    case PROBLEM_TOO_MANY_WATCHERS:
        return ROW(service_unavailable, "server_full",
            "The server has no room for another watcher (half of --max-connections). Try again later.",
            "서버에 관전자가 더 기다릴 자리가 없습니다(--max-connections의 절반). 잠시 후 다시 시도해 주세요.");
    case PROBLEM_STORE_UNAVAILABLE:
        return ROW(service_unavailable, "store_unavailable",
            "The game store is unavailable. Send the same request again.",
            "게임 저장소를 사용할 수 없습니다. 같은 요청을 다시 보내 주세요.");
    case PROBLEM_INPUT_ENDED:
        return ROW(no_status, NULL,
            "The input ended before the game did.",
            "게임이 끝나기 전에 입력이 끝났습니다.");
    case PROBLEM_LINE_TOO_LONG:
        return ROW(no_status, NULL,
            "A line must be at most 1024 bytes.",
            "한 줄은 1024바이트 이하여야 합니다.");
    }
    return (ProblemInfo){0};
}
// clang-format on

const char *problem_text(Problem problem, Spelling spelling, Language language) {
    ProblemInfo info = problem_info(problem);
    if (spelling == SPELLING_FORM && info.form_text[language])
        return info.form_text[language];
    return info.text[language];
}

static bool is_one_of(const char *text, const char *letters) {
    return strlen(text) == 1 && strchr(letters, text[0]) != NULL;
}

Problem problem_with_move(const char *text) {
    if (is_one_of(text, "UD"))
        return PROBLEM_NONE;
    return is_one_of(text, "ud") ? PROBLEM_MOVE_CASE : PROBLEM_MOVE;
}

Problem problem_with_command(const char *text) {
    if (is_one_of(text, "RQ"))
        return PROBLEM_NONE;
    return is_one_of(text, "rq") ? PROBLEM_COMMAND_CASE : PROBLEM_COMMAND;
}
