#include "responses.h"

#include <stdlib.h>
#include <string.h>

static void destroy(Response *response) {
    if (response)
        MHD_destroy_response(response->handle);
    free(response);
}

static Response *create(const Reply *reply) {
    Response *response = malloc(sizeof *response + reply->body_size);
    if (!response)
        return NULL;
    *response = (Response){.handle = MHD_create_response_from_buffer(
                               reply->body_size, response->body, MHD_RESPMEM_PERSISTENT),
                           .reusable = reply->reusable,
                           .header_count = reply->header_count,
                           .body_size = reply->body_size};
    bool whole = response->handle;
    for (size_t i = 0; whole && i < reply->header_count; i++) {
        Header header = response->headers[i] = reply->headers[i];
        whole = MHD_add_response_header(response->handle, header.name, header.value);
    }
    if (whole)
        return response;
    destroy(response);
    return NULL;
}

static bool has_headers_of(const Response *response, const Reply *reply) {
    return response->header_count == reply->header_count &&
           memcmp(response->headers, reply->headers, reply->header_count * sizeof(Header)) == 0;
}

Response *responses_take(Responses *responses, const Reply *reply) {
    Response *response = reply->reusable ? responses->spare[reply->body_size] : NULL;
    if (response && has_headers_of(response, reply))
        responses->spare[reply->body_size] = NULL;
    else
        response = create(reply);
    if (response && reply->body)
        memcpy(response->body, reply->body, reply->body_size);
    return response;
}

void responses_give_back(Responses *responses, Response *response) {
    if (response && response->reusable) {
        destroy(responses->spare[response->body_size]);
        responses->spare[response->body_size] = response;
    } else {
        destroy(response);
    }
}

void responses_release(Responses *responses) {
    for (size_t i = 0; i < JSON_LIMIT; i++)
        destroy(responses->spare[i]);
}
