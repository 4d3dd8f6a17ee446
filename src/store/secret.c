#include "secret.h"

#include "common/log.h"

#include <pthread.h>
#include <string.h>

// Store is a released struct that has no lock, so all stores share this one.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void secret_copy(const Store *store, uint8_t secret[static SECRET_SIZE]) {
    pthread_mutex_lock(&lock);
    memcpy(secret, store->secret, SECRET_SIZE);
    pthread_mutex_unlock(&lock);
}

bool secret_follow(Store *store, const uint8_t secret[static SECRET_SIZE]) {
    pthread_mutex_lock(&lock);
    bool has_changed = memcmp(store->secret, secret, SECRET_SIZE) != 0;
    if (has_changed)
        memcpy(store->secret, secret, SECRET_SIZE);
    pthread_mutex_unlock(&lock);
    if (has_changed)
        log_line("the store's secret has changed; seeds and watch tokens now follow the new one");
    return has_changed;
}
