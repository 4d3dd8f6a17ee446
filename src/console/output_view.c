#include "output_view.h"

// clang-format off
static Words welcome = WORDS("The bridge-crossing game begins.", "다리 건너기 게임을 시작합니다.");
static Words questions[] = {
    [ASK_SIZE] = WORDS(
        "Enter the length of the bridge.",
        "다리의 길이를 입력해주세요."),
    [ASK_MOVE] = WORDS(
        "Choose where to step. (up: U, down: D)",
        "이동할 칸을 선택해주세요. (위: U, 아래: D)"),
    [ASK_COMMAND] = WORDS(
        "Do you want to try again? (retry: R, quit: Q)",
        "게임을 다시 시도할지 여부를 입력해주세요. (재시도: R, 종료: Q)"),
};
static Words result = WORDS("Final result", "최종 게임 결과");
static Words success = WORDS("Outcome: success", "게임 성공 여부: 성공");
static Words failure = WORDS("Outcome: failure", "게임 성공 여부: 실패");
static Words attempts = WORDS("Total attempts", "총 시도한 횟수");
// clang-format on

void print_welcome(const Console *console) {
    fprintf(console->out, "%s\n\n", welcome[console->language]);
}

void print_question(const Console *console, Question question) {
    fprintf(console->out, "%s\n", questions[question][console->language]);
    fflush(console->out); // A program at the other end of a pipe is waiting for the question.
}

void print_problem(const Console *console, Problem problem) {
    fprintf(console->out, "%s\n", problem_info(problem).text[console->language]);
}

void print_blank_line(const Console *console) {
    fputc('\n', console->out);
}

void print_map(const Console *console, const BridgeGame *game) {
    char upper[BRIDGE_ROW_SIZE];
    char lower[BRIDGE_ROW_SIZE];
    bridge_game_row(game, 'U', upper);
    bridge_game_row(game, 'D', lower);
    fprintf(console->out, "%s\n%s\n\n", upper, lower);
}

void print_result(const Console *console, const BridgeGame *game) {
    Language language = console->language;
    const char *outcome = game->status == BRIDGE_WON ? success[language] : failure[language];
    fprintf(console->out, "%s\n", result[language]);
    print_map(console, game);
    fprintf(console->out, "%s\n", outcome);
    fprintf(console->out, "%s: %u\n", attempts[language], game->attempts);
}
