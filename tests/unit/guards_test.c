// The parts of the API that are hard to drive through a socket.
#include "../../api/accept.h"
#include "../../api/api.h"
#include "../../api/guards/client.h"
#include "test.h"

#include <arpa/inet.h>
#include <errno.h>

static struct in6_addr address(const char *written) {
    struct in6_addr made;
    assert_int_equal(inet_pton(AF_INET6, written, &made), 1);
    return made;
}

static RateLimit *limit_of(int limit) {
    RateLimit *rate = keep(calloc(1, sizeof *rate));
    rate_init(rate, limit);
    return rate;
}

TEST(korean_must_be_ranked_above_english) {
    const char *korean[] = {"ko",          "KO-kr",         "ko_KR",
                            "ko,en",       "fr, ko;q=0.1",  "ko-KR,ko;q=0.9,en-US;q=0.8,en;q=0.7",
                            "en;q=0.5, *", "en;q=0.9 , ko", "ko ; Q=0.5,en;q=0.500"};
    const char *english[] = {NULL,     "",       "*",          "en,ko",       "kok",      "fr",
                             "ko;q=0", ",;,;q=", "ko;q=0.5,*", "ko;q=0.5,en", "ko;q=nan", "x-ko"};
    EACH(value, korean)
        if (accept_preferred_language(*value) != KOREAN)
            fail_msg("%s", *value);
    EACH(value, english)
        if (accept_preferred_language(*value) != ENGLISH)
            fail_msg("%s", *value);
}

TEST(the_client_is_the_trusted_entry_from_the_right_or_else_the_peer) {
    const struct {
        const char *forwarded_for;
        int hops;
        const char *client;
    } rows[] = {
        {"192.0.2.1", 0, "127.0.0.1"},
        {"192.0.2.1", 1, "192.0.2.1"},
        {"192.0.2.1", 2, "127.0.0.1"},
        {"junk, 192.0.2.1 ,\t192.0.2.2", 1, "192.0.2.2"},
        {"junk, 192.0.2.1 ,\t192.0.2.2", 2, "192.0.2.1"},
        {"junk, 192.0.2.1 ,\t192.0.2.2", 3, "127.0.0.1"},
        {"192.0.2.1:4711", 1, "192.0.2.1"},
        {"::ffff:192.0.2.1", 1, "192.0.2.1"},
        {"2001:DB8::1", 1, "2001:db8::1"},
        {"[2001:db8::1]:4711", 1, "2001:db8::1"},
        {"192.0.2.1,", 1, "127.0.0.1"},
        {repeated("1", 500), 1, "127.0.0.1"},
    };
    EACH(row, rows) {
        Request request = {.peer = address("::ffff:127.0.0.1")};
        request_add_header(&request, "x-forwarded-for", row->forwarded_for);
        struct in6_addr client = client_address(&request, row->hops);
        char written[INET6_ADDRSTRLEN];
        assert_string_equal(client_format(&client, written), row->client);
        request_release(&request);
    }
}

TEST(a_client_gets_its_limit_each_minute) {
    RateLimit *rate = limit_of(2);
    struct in6_addr client = address("::ffff:192.0.2.1");
    assert_int_equal(rate_take(rate, client, 1000), 0);
    assert_int_equal(rate_take(rate, client, 1010), 0);
    assert_int_equal(rate_take(rate, client, 1010), 50);
    assert_int_equal(rate_take(rate, client, 1059), 1);
    assert_int_equal(rate_take(rate, client, 1060), 0);
}

TEST(ipv6_clients_count_by_64_and_ipv4_ones_alone) {
    RateLimit *rate = limit_of(1);
    assert_int_equal(rate_take(rate, address("2001:db8:0:1::1"), 0), 0);
    assert_int_equal(rate_take(rate, address("2001:db8:0:1:ffff::2"), 0), 60);
    assert_int_equal(rate_take(rate, address("2001:db8:0:2::1"), 0), 0);
    assert_int_equal(rate_take(rate, address("::ffff:192.0.2.1"), 0), 0);
    assert_int_equal(rate_take(rate, address("::ffff:192.0.2.2"), 0), 0);
}

TEST(a_flood_of_addresses_refuses_none_of_them_and_frees_nobody) {
    RateLimit *rate = limit_of(2);
    struct in6_addr busy = address("::ffff:192.0.2.1");
    struct in6_addr other = address("2001:db8::");
    rate_take(rate, busy, 0);
    rate_take(rate, busy, 0);
    for (uint32_t network = 0; network < 4 * RATE_SETS * RATE_WAYS; network++) {
        other.s6_addr32[1] = network;
        assert_int_equal(rate_take(rate, other, 1), 0);
    }
    assert_int_equal(rate_take(rate, busy, 2), 58);
}

static int allocations_left;

static void *limited_malloc(size_t size) {
    if (allocations_left == 0) {
        errno = ENOMEM;
        return NULL;
    }
    allocations_left--;
    return malloc(size);
}

static Reply create_with(Api *api, int allocations) {
    Request request = {.method = "POST", .path = "/games"};
    Reply reply;
    reply_init(&reply);
    request_add_body(&request, "{\"size\":3}", 10);
    allocations_left = allocations;
    cJSON_InitHooks(&(cJSON_Hooks){limited_malloc, free});
    assert_int_equal(api_handle(api, &request, &(Exchange){0}, &reply), HTTP_ANSWERED);
    cJSON_InitHooks(NULL);
    request_release(&request);
    return reply;
}

TEST(running_out_of_memory_at_any_point_is_a_500_and_never_half_a_reply) {
    Store *store = store_open(&(StoreConfig){"memory", 60, 100});
    Api *api = keep(api_create(&(ServerConfig){0}, store));
    int allocations = 0;
    Reply reply = create_with(api, allocations);
    while (reply.status == 500) {
        assert_contains(reply.body, "\"code\":\"internal_error\",\"detail\":\"[ERROR] ");
        allocations++;
        reply = create_with(api, allocations);
    }
    assert_int_equal(reply.status, 201);
    assert_true(allocations >= 10);
    const char *body = keep(strndup(reply.body, reply.body_size));
    assert_contains(body, "[]}\n");
    free(reply.allocated);
    store->close(store);
}

TEST(a_prefix_counts_only_from_a_trusted_proxy_and_only_if_it_is_a_plain_path) {
    const struct {
        const char *header, *prefix;
    } rows[] = {
        {"/play", "/play"},
        {"/a/b-2_c.d/ ", "/a/b-2_c.d"},
        {"/", ""},
        {"", ""},
        {"play", ""},
        {"//a.example", ""},
        {"/\\a.example", ""},
        {"/a/../b", ""},
        {"/a,/b", ""},
        {"/a?b", ""},
        {"/%2F", ""},
        {"https://a.example", ""},
        {repeated("/a", 200), ""},
    };
    EACH(row, rows) {
        Request request = {0};
        request_add_header(&request, "X-Forwarded-Prefix", row->header);
        assert_string_equal(client_prefix(&request, 0), "");
        assert_string_equal(client_prefix(&request, 1), row->prefix);
        request_release(&request);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(korean_must_be_ranked_above_english),
        cmocka_unit_test(the_client_is_the_trusted_entry_from_the_right_or_else_the_peer),
        cmocka_unit_test(a_client_gets_its_limit_each_minute),
        cmocka_unit_test(ipv6_clients_count_by_64_and_ipv4_ones_alone),
        cmocka_unit_test(a_flood_of_addresses_refuses_none_of_them_and_frees_nobody),
        cmocka_unit_test(running_out_of_memory_at_any_point_is_a_500_and_never_half_a_reply),
        cmocka_unit_test(a_prefix_counts_only_from_a_trusted_proxy_and_only_if_it_is_a_plain_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
