// Errors that no request reaches today, but that a first change can.
#include "../../api/errors.h"
#include "test.h"

TEST(a_400_before_the_route_is_found_is_answered_without_an_example) {
    Request request = {0};
    Reply reply;
    reply_init(&reply);
    Exchange exchange = {.request = &request, .reply = &reply};
    errors_answer(&exchange, PROBLEM_VERSION);
    const char *body = keep(strndup(reply.body, reply.body_size));
    free(reply.allocated);
    assert_int_equal(reply.status, 400);
    assert_contains(body, "\"detail\":\"[ERROR] ");
    assert_null(strstr(body, "example"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_400_before_the_route_is_found_is_answered_without_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
