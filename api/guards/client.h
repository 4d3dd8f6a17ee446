// Who is asking. Every address is held as IPv6, with IPv4 as ::ffff:a.b.c.d.
#pragma once

#include "../../src/http/request.h"

struct in6_addr client_from_socket(const struct sockaddr *address);

// The entry of X-Forwarded-For that is `hops` from the right. It is the peer if `hops` is 0, or if
// that entry is missing or no address.
struct in6_addr client_address(const Request *request, int hops);

const char *client_format(const struct in6_addr *address, char text[static INET6_ADDRSTRLEN]);
