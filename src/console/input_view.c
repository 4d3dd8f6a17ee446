#include "views.h"

#include "bridge/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *buffer;
    size_t capacity;
    const char *value; // the line without a byte-order mark or the spaces round it
} Line;

static bool read_line(const Console *console, Line *line) {
    ssize_t length = getline(&line->buffer, &line->capacity, console->in);
    if (length < 0)
        return false;
    bool has_nul = strlen(line->buffer) < (size_t)length; // it would hide the rest of the line
    line->value = has_nul ? "" : text_trim(line->buffer + text_bom_length(line->buffer));
    return true;
}

static Problem problem_with_size(const Console *console, int size) {
    if (!bridge_size_is_valid(size))
        return PROBLEM_SIZE;
    return console->preset.size && console->preset.size != size ? PROBLEM_BRIDGE_SIZE
                                                                : PROBLEM_NONE;
}

static Problem ask_once(const Console *console, Question question, Line *line) {
    print_question(console, question);
    if (!read_line(console, line))
        return PROBLEM_INPUT_ENDED;
    if (question == ASK_SIZE)
        return problem_with_size(console, text_to_number(line->value));
    return question == ASK_MOVE ? problem_with_move(line->value)
                                : problem_with_command(line->value);
}

static bool ask_until_good(const Console *console, Question question, Line *line) {
    Problem problem;
    do {
        problem = ask_once(console, question, line);
        if (problem)
            print_problem(console, problem);
    } while (problem && problem != PROBLEM_INPUT_ENDED);
    return !problem;
}

static int ask(const Console *console, Question question) {
    Line line = {0};
    int answer = 0;
    if (ask_until_good(console, question, &line))
        answer = question == ASK_SIZE ? text_to_number(line.value) : line.value[0];
    free(line.buffer);
    return answer;
}

int read_bridge_size(const Console *console) {
    return ask(console, ASK_SIZE);
}

char read_moving(const Console *console) {
    return (char)ask(console, ASK_MOVE);
}

char read_game_command(const Console *console) {
    return (char)ask(console, ASK_COMMAND);
}
