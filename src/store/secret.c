#include "secret.h"

#include "common/log.h"

#include <string.h>

void secret_copy(Store *store, uint8_t secret[static SECRET_SIZE]) {
    pthread_mutex_lock(&store->secret_lock);
    memcpy(secret, store->secret, SECRET_SIZE);
    pthread_mutex_unlock(&store->secret_lock);
}

bool secret_follow(Store *store, const uint8_t secret[static SECRET_SIZE]) {
    pthread_mutex_lock(&store->secret_lock);
    bool has_changed = memcmp(store->secret, secret, SECRET_SIZE) != 0;
    if (has_changed)
        memcpy(store->secret, secret, SECRET_SIZE);
    pthread_mutex_unlock(&store->secret_lock);
    if (has_changed)
        log_line("the store's secret has changed; seeds and watch tokens now follow the new one");
    return has_changed;
}
