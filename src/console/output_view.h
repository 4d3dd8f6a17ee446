// The output view, the only writer of output. It needs only a console's `out` and `language`.
#pragma once

#include "console.h"

typedef enum { ASK_SIZE, ASK_MOVE, ASK_COMMAND } Question;

void print_welcome(const Console *console);
void print_question(const Console *console, Question question);
void print_problem(const Console *console, Problem problem);
void print_blank_line(const Console *console);
void print_map(const Console *console, const BridgeGame *game);
void print_result(const Console *console, const BridgeGame *game);
