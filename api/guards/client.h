// Who is asking, and through what proxy. Every address is held as IPv6, with IPv4 as
// ::ffff:a.b.c.d.
#pragma once

#include "http/http.h"

// The entry of X-Forwarded-For that is `hops` from the right. It is the peer if `hops` is 0, or if
// that entry is missing or no address.
struct in6_addr client_address(const Request *request, int hops);

const char *client_format(const struct in6_addr *address, char text[static INET6_ADDRSTRLEN]);

// The path under which a trusted proxy serves us, with no trailing slash. It is "" if `hops` is 0,
// or if X-Forwarded-Prefix is missing or anything but a plain path.
const char *client_prefix(Request *request, int hops);

// Returns "https" if X-Forwarded-Proto says so, and otherwise "http". Anyone is believed, as they
// are about Host, because a false value changes only the sender's own reply.
const char *client_scheme(const Request *request);
