#include "response.h"

#include <stdlib.h>

static bool add_headers(struct MHD_Response *response, const Reply *reply) {
    if (reply->overflowed)
        return false;
    for (size_t i = 0; i < reply->header_count; i++) {
        const Header *header = &reply->headers[i];
        if (MHD_add_response_header(response, header->name, header->value) != MHD_YES)
            return false;
    }
    return true;
}

bool response_queue(struct MHD_Connection *handle, const Reply *reply) {
    enum MHD_ResponseMemoryMode mode =
        reply->allocated ? MHD_RESPMEM_MUST_FREE : MHD_RESPMEM_PERSISTENT;
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply->body_size, (void *)reply->body, mode);
    if (!response) {
        free(reply->allocated);
        return false;
    }
    enum MHD_Result queued = MHD_NO;
    if (add_headers(response, reply))
        queued = MHD_queue_response(handle, (unsigned)reply->status, response);
    MHD_destroy_response(response);
    return queued == MHD_YES;
}
