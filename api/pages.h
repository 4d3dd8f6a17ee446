// The pages, for a person whose browser has asked for a path that is no route.
#pragma once

#include "exchange.h"

bool pages_is_for_browser(const Request *request);
// Answers with the game's page if the path was meant for it, and otherwise with a 404 that links to
// that page.
Problem pages_answer_browser(Exchange *exchange);
