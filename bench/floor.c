// The floor: floor PORT LENGTH. libmicrohttpd in the server's kind of loop and with its pool size,
// reading each request whole and answering one reply that was built at start, with the server's
// headers and a body of LENGTH bytes.
#include <microhttpd.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ID "0f8c1c5a9b7e4d2a8c3b6e1f7a9d4c20"

static struct MHD_Response *make_reply(const char *body, const char *location) {
    struct MHD_Response *reply =
        MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
    MHD_add_response_header(reply, "Cache-Control", "no-store");
    MHD_add_response_header(reply, "X-Content-Type-Options", "nosniff");
    if (location)
        MHD_add_response_header(reply, "Location", location);
    MHD_add_response_header(reply, "Content-Type", "application/json");
    MHD_add_response_header(reply, "Access-Control-Allow-Origin", "*");
    MHD_add_response_header(reply, "Access-Control-Expose-Headers", "Location, Retry-After");
    return reply;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **state) {
    struct MHD_Response **replies = context;
    if (!*state || *size > 0) {
        *state = connection;
        *size = 0;
        return MHD_YES;
    }
    int created = strcmp(path, "/games") == 0;
    return MHD_queue_response(connection, 200 + created, replies[created]);
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    char body[2048];
    snprintf(body, sizeof body, "%-*s", (int)strtol(arguments[2], NULL, 10),
             "{\"id\":\"" ID "\",\"status\":\"playing\",\"version\":0}");
    struct MHD_Response *replies[] = {make_reply(body, NULL), make_reply(body, "/games/" ID)};
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(strtol(arguments[1], NULL, 10)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_EPOLL, 0, NULL, NULL, on_request, replies, MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)32768, MHD_OPTION_END);
    if (!daemon)
        return 1;
    struct pollfd source = {MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN,
                            0};
    for (MHD_UNSIGNED_LONG_LONG timeout;; MHD_run(daemon))
        poll(&source, 1, MHD_get_timeout(daemon, &timeout) == MHD_YES ? 0 : -1);
}
