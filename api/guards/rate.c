// A client's minute starts with its first game. Clients hash into small sets, and a full set
// forgets the one with the fewest games: a flood of addresses cannot free a client that is at its
// limit, and nobody is refused for someone else's games.
#include "rate.h"

#include <string.h>

void rate_init(RateLimit *rate, int limit) {
    pthread_mutex_init(&rate->lock, NULL);
    rate->limit = limit;
    crypto_shorthash_keygen(rate->key);
}

static uint64_t hash_of(const RateLimit *rate, struct in6_addr client) {
    if (!IN6_IS_ADDR_V4MAPPED(&client))
        memset(&client.s6_addr[8], 0, 8); // one subscriber has a whole /64
    uint64_t hash;
    crypto_shorthash((uint8_t *)&hash, client.s6_addr, sizeof client, rate->key);
    return hash;
}

static RateWindow *window_of(RateLimit *rate, uint64_t client, uint32_t second) {
    RateWindow *set = rate->windows[client % RATE_SETS];
    RateWindow *least = set;
    for (RateWindow *window = set; window < set + RATE_WAYS; window++) {
        if (window->ends_at <= second)
            window->count = 0;
        else if (window->client == client)
            return window;
        if (window->count < least->count)
            least = window;
    }
    *least = (RateWindow){.client = client, .ends_at = second + 60};
    return least;
}

int rate_take(RateLimit *rate, struct in6_addr client, uint32_t second) {
    if (rate->limit == 0)
        return 0;
    uint64_t hash = hash_of(rate, client);
    pthread_mutex_lock(&rate->lock);
    RateWindow *window = window_of(rate, hash, second);
    int wait = window->count < rate->limit ? 0 : (int)(window->ends_at - second);
    window->count += wait == 0;
    pthread_mutex_unlock(&rate->lock);
    return wait;
}
