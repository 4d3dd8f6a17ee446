#include "falls.h"

#include "bridge/clock.h"
#include "bridge/text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

static const char *const status_names[] = {"playing", "fell", "won", "quit"};

// Each randombytes call is a system call, so a game draws all that it needs at once.
typedef struct {
    uint8_t id[ID_SIZE];
    uint8_t salt[SALT_SIZE];
    uint32_t bits;
} Draw;

static void commit_to_bridge(Record *record) {
    char text[2 * SALT_SIZE + 1 + BRIDGE_TEXT_SIZE];
    char *colon = strchr(text_from_bytes(text, record->salt, SALT_SIZE), '\0');
    *colon = ':';
    bridge_format(record->game.bridge, colon + 1);
    crypto_hash_sha256(record->commitment, (const uint8_t *)text, strlen(text));
}

static Record start(const Draw *draw, Bridge bridge, bool preset) {
    Record record = {.game = bridge_game_start(bridge), .preset = preset};
    memcpy(record.id, draw->id, ID_SIZE);
    memcpy(record.salt, draw->salt, SALT_SIZE);
    commit_to_bridge(&record);
    return record;
}

static int next_bit(void *context) {
    uint32_t *bits = context;
    int bit = (int)(*bits & 1);
    *bits >>= 1;
    return bit;
}

static Record start_drawn(Draw *draw, int size) {
    Bridge bridge = {0};
    bridge_make(&bridge, size, (BridgeNumberGenerator){next_bit, &draw->bits});
    return start(draw, bridge, false);
}

Record record_random(int size) {
    Draw draw;
    randombytes_buf(&draw, sizeof draw);
    return start_drawn(&draw, size);
}

// This derivation is part of the stored format, which docs/storage.md describes.
Record record_seeded(int size, const char *seed, const uint8_t secret[static SECRET_SIZE]) {
    char text[sizeof "20:" + SEED_LIMIT];
    uint8_t hash[crypto_generichash_blake2b_BYTES];
    snprintf(text, sizeof text, "%d:%s", size, seed);
    crypto_generichash_blake2b(hash, sizeof hash, (const uint8_t *)text, strlen(text), secret,
                               SECRET_SIZE);
    const uint8_t *sides = hash + SALT_SIZE;
    Draw draw = {.bits = (uint32_t)(sides[0] | sides[1] << 8 | sides[2] << 16)};
    memcpy(draw.salt, hash, SALT_SIZE);
    randombytes_buf(draw.id, ID_SIZE);
    Record record = start_drawn(&draw, size);
    record.seeded = true;
    return record;
}

Record record_preset(Bridge bridge) {
    Draw draw;
    randombytes_buf(&draw, sizeof draw);
    return start(&draw, bridge, true);
}

Outcome record_play(Record *record, Turn turn) {
    if (turn.version != ANY_VERSION && turn.version != record->version) {
        bool resent = turn.version == record->version - 1 &&
                      turn.action == bridge_game_last_action(&record->game);
        return resent ? OUTCOME_UNCHANGED : OUTCOME_STALE_VERSION;
    }
    // A version that wrapped round would let an old request apply again.
    if (record->version == INT32_MAX || bridge_game_act(&record->game, turn.action) != BRIDGE_OK)
        return OUTCOME_ILLEGAL_STATE;
    record->version++;
    if (record->game.status == BRIDGE_FELL)
        falls_add(record);
    return OUTCOME_CHANGED;
}

const char *record_status(const Record *record) {
    return status_names[record->game.status];
}

static bool between(int64_t value, int64_t least, int64_t most) {
    return value >= least && value <= most;
}

static bool is_reachable(const RecordColumns *columns, BridgeStatus status, int size) {
    const int fewest_steps[] = {0, 1, size, 1};
    if (!between(columns->stepped, fewest_steps[status], size - (status == BRIDGE_PLAYING)) ||
        !between(columns->attempts, 1, INT32_MAX) || columns->version > INT32_MAX)
        return false;
    // Each earlier attempt was 1 to `size` moves and an R.
    int64_t earlier = columns->attempts - 1;
    int64_t this_one = columns->stepped + (status == BRIDGE_QUIT);
    return between(columns->version, earlier * 2 + this_one, earlier * (size + 1) + this_one);
}

bool record_restore(Record *record, const RecordColumns *columns) {
    BridgeStatus status = BRIDGE_PLAYING;
    while (status <= BRIDGE_QUIT && strcmp(status_names[status], columns->status) != 0)
        status++;
    Bridge bridge;
    if (status > BRIDGE_QUIT || bridge_parse(&bridge, columns->bridge) != BRIDGE_OK ||
        !is_reachable(columns, status, bridge.size) || !between(columns->preset, 0, 1) ||
        !between(columns->expires_at, 1, CLOCK_LAST_SECOND))
        return false;
    record->game = (BridgeGame){bridge, (uint32_t)columns->attempts, (uint8_t)columns->stepped,
                                (uint8_t)status};
    record->version = (int32_t)columns->version;
    record->preset = columns->preset;
    record->expires_at = columns->expires_at;
    memset(record->falls, 0, sizeof record->falls);
    commit_to_bridge(record);
    return true;
}
