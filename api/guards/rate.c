// A client's minute starts with its first game. Clients hash into small sets, and a full set
// forgets the one with the fewest games: a flood of addresses cannot free a client that is at its
// limit, and nobody is refused for someone else's games.
#include "rate.h"

#include <stdbool.h>
#include <string.h>

void rate_init(RateLimit *rate, int limit) {
    pthread_mutex_init(&rate->lock, NULL);
    rate->limit = limit;
    crypto_shorthash_keygen(rate->key);
}

static uint64_t hash_of(const RateLimit *rate, struct in6_addr client) {
    // One IPv6 subscriber has a whole /64.
    if (!IN6_IS_ADDR_V4MAPPED(&client))
        memset(&client.s6_addr[8], 0, 8);
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, client.s6_addr, sizeof client, rate->key);
    return hash;
}

// Returns the client's current window. If it has none, one is started in the place of the set's
// emptiest.
static RateWindow *find_or_start_window(RateLimit *rate, uint64_t client, uint32_t second) {
    RateWindow *set = rate->windows[client % RATE_SETS];
    RateWindow *emptiest = &set[0];
    for (int i = 0; i < RATE_WAYS; i++) {
        RateWindow *window = &set[i];
        bool has_ended = window->ends_at <= second;
        if (has_ended)
            window->count = 0;
        else if (window->client == client)
            return window;
        if (window->count < emptiest->count)
            emptiest = window;
    }
    *emptiest = (RateWindow){.client = client, .ends_at = second + 60};
    return emptiest;
}

int rate_take(RateLimit *rate, struct in6_addr client, uint32_t second) {
    if (rate->limit == 0)
        return 0;
    uint64_t hash = hash_of(rate, client);
    int seconds_to_wait = 0;
    pthread_mutex_lock(&rate->lock);
    RateWindow *window = find_or_start_window(rate, hash, second);
    if (window->count < rate->limit)
        window->count++;
    else
        seconds_to_wait = (int)(window->ends_at - second);
    pthread_mutex_unlock(&rate->lock);
    return seconds_to_wait;
}
