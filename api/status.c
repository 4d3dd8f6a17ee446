#include "status.h"

const Status statuses[STATUS_COUNT] = {
    {200, "OK"},
    {201, "Created"},
    {204, "No Content"},
    {400, "Bad Request"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {409, "Conflict"},
    {413, "Content Too Large"},
    {429, "Too Many Requests"},
    {503, "Service Unavailable"},
    {500, "Internal Server Error"}, // last, so that it stands in for any other
};

int status_index(int code) {
    int index = 0;
    while (index < STATUS_COUNT - 1 && statuses[index].code != code)
        index++;
    return index;
}
