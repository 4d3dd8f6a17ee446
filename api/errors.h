#pragma once

#include "exchange.h"

// Makes the problem the exchange's reply.
void errors_answer(Exchange *exchange, Problem problem);
