#include "views.h"

typedef struct {
    const char *welcome;
    const char *questions[QUESTION_COUNT];
    const char *result;
    const char *outcome;
    const char *success;
    const char *failure;
    const char *attempts;
} Texts;

static const Texts korean = {
    .welcome = "다리 건너기 게임을 시작합니다.",
    .questions[ASK_SIZE] = "다리의 길이를 입력해주세요.",
    .questions[ASK_MOVE] = "이동할 칸을 선택해주세요. (위: U, 아래: D)",
    .questions[ASK_COMMAND] = "게임을 다시 시도할지 여부를 입력해주세요. (재시도: R, 종료: Q)",
    .result = "최종 게임 결과",
    .outcome = "게임 성공 여부",
    .success = "성공",
    .failure = "실패",
    .attempts = "총 시도한 횟수",
};

static const Texts english = {
    .welcome = "The bridge-crossing game begins.",
    .questions[ASK_SIZE] = "Enter the length of the bridge.",
    .questions[ASK_MOVE] = "Choose where to step. (up: U, down: D)",
    .questions[ASK_COMMAND] = "Do you want to try again? (retry: R, quit: Q)",
    .result = "Final result",
    .outcome = "Outcome",
    .success = "success",
    .failure = "failure",
    .attempts = "Total attempts",
};

static const Texts *texts_of(const Console *console) {
    return console->language == KOREAN ? &korean : &english;
}

void print_welcome(const Console *console) {
    fprintf(console->out, "%s\n\n", texts_of(console)->welcome);
}

void print_question(const Console *console, Question question) {
    fprintf(console->out, "%s\n", texts_of(console)->questions[question]);
    fflush(console->out); // A program at the other end of a pipe is waiting for the question.
}

void print_problem(const Console *console, Problem problem) {
    fprintf(console->out, "%s\n", problem_info(problem)->text[console->language]);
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
    const Texts *texts = texts_of(console);
    const char *outcome = game->status == BRIDGE_WON ? texts->success : texts->failure;
    fprintf(console->out, "%s\n", texts->result);
    print_map(console, game);
    fprintf(console->out, "%s: %s\n", texts->outcome, outcome);
    fprintf(console->out, "%s: %u\n", texts->attempts, game->attempts);
}
