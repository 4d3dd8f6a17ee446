// A request's way through libmicrohttpd's callbacks, to the handler and back.
#pragma once

#include "roster.h"

// A daemon with no socket and no thread of its own, whose connections are the roster's.
struct MHD_Daemon *connection_start_daemon(Roster *roster);
// What http_wake asks for, on the connection's own thread.
void connection_wake(Connection *connection);
