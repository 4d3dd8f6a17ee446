#pragma once

#include "bridge/console.h"

typedef enum { ASK_SIZE, ASK_MOVE, ASK_COMMAND, QUESTION_COUNT } Question;

// The input view, the only reader of input. Each asks until it has a good answer, and returns 0
// if the input ends first.
int read_bridge_size(const Console *console);
char read_moving(const Console *console);
char read_game_command(const Console *console);

// The output view, the only writer of output.
void print_welcome(const Console *console);
void print_question(const Console *console, Question question);
void print_problem(const Console *console, Problem problem);
void print_blank_line(const Console *console);
void print_map(const Console *console, const BridgeGame *game);
void print_result(const Console *console, const BridgeGame *game);
