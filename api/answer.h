// The last step of a request, which alone decides whether its reply is JSON or plain text. Each
// function that returns a Problem returns PROBLEM_INTERNAL if memory has run out.
#pragma once

#include "exchange.h"
#include "json/write.h"

// Without the charset, Dart would assume Latin-1.
#define PROBLEM_TYPE "application/problem+json; charset=utf-8"

// These two show the game that the store has returned.
Problem answer_game(Exchange *exchange, int status);
Problem answer_watched_game(Exchange *exchange);
Problem answer_token(Exchange *exchange, const char *token);
Problem answer_problem(Exchange *exchange, const ProblemBody *problem);
// The welcome is only ever text.
Problem answer_welcome(Exchange *exchange);

// Returns the language that the reply is to have.
Language answer_language(const Exchange *exchange);
// Returns how the reply is to spell a request. Whoever reads text writes forms.
Spelling answer_spelling(const Exchange *exchange);
// Returns whether the client is to have the welcome in the place of the page.
bool answer_is_for_terminal(const Exchange *exchange);
