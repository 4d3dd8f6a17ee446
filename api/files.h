// The files inside the executable, for a person whose browser has asked for a path that is no
// route.
#pragma once

#include "exchange.h"

bool files_is_for_browser(const Request *request);
// Answers with the page if the path was meant for it, and otherwise with a 404 that links to the
// page.
Problem files_answer_browser(Exchange *exchange);
