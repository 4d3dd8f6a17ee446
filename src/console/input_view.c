#include "input_view.h"
#include "output_view.h"

#include "common/text.h"

#include <string.h>

enum { LINE_LIMIT = 1024 };

typedef struct {
    char buffer[LINE_LIMIT + 1];
    size_t length;     // of the whole line, even if it was too long to keep
    const char *value; // the line without a byte-order mark or the spaces round it
} Line;

static void add_byte(Line *line, int byte) {
    if (line->length < LINE_LIMIT)
        line->buffer[line->length] = (char)byte;
    line->length++;
}

// Returns false at the end of the input.
static bool read_bytes(FILE *in, Line *line) {
    *line = (Line){0};
    int byte = getc(in);
    while (byte != EOF && byte != '\n') {
        add_byte(line, byte);
        byte = getc(in);
    }
    return byte != EOF || line->length > 0;
}

// Nobody can answer a question that could not be written.
static Problem read_line(const Console *console, Line *line) {
    if (ferror(console->out) || !read_bytes(console->in, line))
        return PROBLEM_INPUT_ENDED;
    bool has_nul = strlen(line->buffer) < line->length; // A NUL would hide the rest of the line.
    line->value = has_nul ? "" : text_trim(line->buffer + text_bom_length(line->buffer));
    return line->length > LINE_LIMIT ? PROBLEM_LINE_TOO_LONG : PROBLEM_NONE;
}

static Problem problem_with_size(const Console *console, int size) {
    if (!bridge_size_is_valid(size))
        return PROBLEM_SIZE;
    if (console->preset.size != 0 && console->preset.size != size)
        return PROBLEM_BRIDGE_SIZE;
    return PROBLEM_NONE;
}

static Problem problem_with_answer(const Console *console, Question question, const char *answer) {
    if (question == ASK_SIZE)
        return problem_with_size(console, text_to_number(answer));
    return question == ASK_MOVE ? problem_with_move(answer) : problem_with_command(answer);
}

static Problem ask_once(const Console *console, Question question, Line *line) {
    print_question(console, question);
    Problem problem = read_line(console, line);
    if (problem)
        return problem;
    return problem_with_answer(console, question, line->value);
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
    Line line;
    if (!ask_until_good(console, question, &line))
        return 0;
    return question == ASK_SIZE ? text_to_number(line.value) : line.value[0];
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
