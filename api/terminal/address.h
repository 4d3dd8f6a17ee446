// The server's address as its client knows it, for lines that are to be pasted into a shell.
#pragma once

#include "http/http.h"

// No part has a character that means anything to a shell, except the brackets of an IPv6 address.
typedef struct {
    const char *scheme;
    const char *host; // perhaps with a port
    const char *prefix;
} Address;

// The parts last as long as the request does. `hops` is the value of --trust-proxy.
Address address_of(Request *request, int hops);
