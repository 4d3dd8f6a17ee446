// Takes chance, real time and other threads away from the fuzzed server, so that one seed always
// makes the same run. The linker puts these functions in place of the real ones.
#include "common/clock.h"
#include "common/ticker.h"

#include <sodium.h>
#include <string.h>

static int64_t ticks;
static uint64_t draws;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
int64_t __wrap_clock_ticks(void);
int64_t __wrap_clock_now(void);
bool __wrap_ticker_start(Ticker *ticker, Chore *chore, void *context);
void __wrap_randombytes_buf(void *bytes, size_t size);
void __wrap_crypto_shorthash_keygen(unsigned char *key);

int64_t __wrap_clock_ticks(void) {
    ticks += MILLISECOND;
    return ticks;
}

int64_t __wrap_clock_now(void) {
    const int64_t start_of_2027 = 1798761600;
    return start_of_2027 + ticks / SECOND;
}

bool __wrap_ticker_start(Ticker *ticker, Chore *chore, void *context) {
    return true;
}

void __wrap_randombytes_buf(void *bytes, size_t size) {
    unsigned char seed[randombytes_SEEDBYTES] = {0};
    draws++;
    memcpy(seed, &draws, sizeof draws);
    randombytes_buf_deterministic(bytes, size, seed);
}

void __wrap_crypto_shorthash_keygen(unsigned char *key) {
    __wrap_randombytes_buf(key, crypto_shorthash_KEYBYTES);
}
// NOLINTEND(bugprone-reserved-identifier)
