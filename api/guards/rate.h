// The limit on new games for each client, in a fixed amount of memory.
#pragma once

#include <netinet/in.h>
#include <pthread.h>
#include <sodium.h>

enum { RATE_SETS = 8192, RATE_WAYS = 8 };

typedef struct {
    uint64_t client;  // a keyed hash, so that nobody can aim for another client's set
    uint32_t ends_at; // the second at which this client's minute is up
    int32_t count;
} RateWindow;

typedef struct {
    pthread_mutex_t lock;
    int limit;
    uint8_t key[crypto_shorthash_KEYBYTES];
    RateWindow windows[RATE_SETS][RATE_WAYS];
} RateLimit;

// `rate` must be zeroed. A limit of 0 is none.
void rate_init(RateLimit *rate, int limit);
// Counts one new game and returns 0, or returns the seconds until there may be another.
int rate_take(RateLimit *rate, struct in6_addr client, uint32_t second);
