#include "views.h"

static const struct {
    const char *welcome, *questions[3], *result, *success, *no_yes[2], *attempts;
} texts[] = {
    [KOREAN] = {"다리 건너기 게임을 시작합니다.",
                {"다리의 길이를 입력해주세요.", "이동할 칸을 선택해주세요. (위: U, 아래: D)",
                 "게임을 다시 시도할지 여부를 입력해주세요. (재시도: R, 종료: Q)"},
                "최종 게임 결과",
                "게임 성공 여부",
                {"실패", "성공"},
                "총 시도한 횟수"},
    [ENGLISH] = {"The bridge-crossing game begins.",
                 {"Enter the length of the bridge.", "Choose where to step. (up: U, down: D)",
                  "Do you want to try again? (retry: R, quit: Q)"},
                 "Final result",
                 "Outcome",
                 {"failure", "success"},
                 "Total attempts"},
};

void print_welcome(const Console *console) {
    fprintf(console->out, "%s\n\n", texts[console->language].welcome);
}

void print_question(const Console *console, Question question) {
    fprintf(console->out, "%s\n", texts[console->language].questions[question]);
    fflush(console->out); // a program at the other end of a pipe is waiting for it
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
    Language language = console->language;
    fprintf(console->out, "%s\n", texts[language].result);
    print_map(console, game);
    fprintf(console->out, "%s: %s\n", texts[language].success,
            texts[language].no_yes[game->status == BRIDGE_WON]);
    fprintf(console->out, "%s: %u\n", texts[language].attempts, game->attempts);
}
