#include "falls.h"

#include "common/clock.h"
#include "common/text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

static const char *const status_names[] = {
    [BRIDGE_PLAYING] = "playing",
    [BRIDGE_FELL] = "fell",
    [BRIDGE_WON] = "won",
    [BRIDGE_QUIT] = "quit",
};

// Each randombytes call is a system call, so a game draws all that it needs at once.
typedef struct {
    uint8_t id[ID_SIZE];
    uint8_t salt[SALT_SIZE];
    uint32_t sides; // one bit for each tile, lowest first
} Draw;

// The commitment is the SHA-256 of the text SALT:BRIDGE.
static void compute_commitment(Record *record) {
    char text[2 * SALT_SIZE + 1 + BRIDGE_TEXT_SIZE];
    char *colon = text + 2 * SALT_SIZE;
    text_from_bytes(text, record->salt, SALT_SIZE);
    *colon = ':';
    bridge_format(record->game.bridge, colon + 1);
    crypto_hash_sha256(record->commitment, (const uint8_t *)text, strlen(text));
}

static Record new_record(const Draw *draw, Bridge bridge) {
    Record record = {.game = bridge_game_start(bridge)};
    memcpy(record.id, draw->id, ID_SIZE);
    memcpy(record.salt, draw->salt, SALT_SIZE);
    compute_commitment(&record);
    return record;
}

static int next_bit(void *context) {
    uint32_t *bits = context;
    int bit = (int)(*bits & 1);
    *bits >>= 1;
    return bit;
}

static Bridge bridge_from_bits(int size, uint32_t bits) {
    Bridge bridge = {0};
    bridge_make(&bridge, size, (BridgeNumberGenerator){.generate = next_bit, .context = &bits});
    return bridge;
}

Record record_random(int size) {
    Draw draw;
    randombytes_buf(&draw, sizeof draw);
    return new_record(&draw, bridge_from_bits(size, draw.sides));
}

// This derivation is part of the stored format, which README.md in this folder describes.
Record record_seeded(int size, const char *seed, const uint8_t secret[static SECRET_SIZE]) {
    char prefix[sizeof "20:"];
    snprintf(prefix, sizeof prefix, "%d:", size);

    uint8_t hash[crypto_generichash_blake2b_BYTES];
    crypto_generichash_blake2b_state state;
    crypto_generichash_blake2b_init(&state, secret, SECRET_SIZE, sizeof hash);
    crypto_generichash_blake2b_update(&state, (const uint8_t *)prefix, strlen(prefix));
    crypto_generichash_blake2b_update(&state, (const uint8_t *)seed, strlen(seed));
    crypto_generichash_blake2b_final(&state, hash, sizeof hash);

    Draw draw;
    const uint8_t *sides = hash + SALT_SIZE;
    randombytes_buf(draw.id, ID_SIZE);
    memcpy(draw.salt, hash, SALT_SIZE);
    draw.sides = (uint32_t)(sides[0] | sides[1] << 8 | sides[2] << 16);

    Record record = new_record(&draw, bridge_from_bits(size, draw.sides));
    record.seeded = true;
    return record;
}

Record record_preset(Bridge bridge) {
    Draw draw;
    randombytes_buf(&draw, sizeof draw);
    Record record = new_record(&draw, bridge);
    record.preset = true;
    return record;
}

static bool is_resend(const Record *record, Turn turn) {
    return turn.version == record->version - 1 &&
           turn.action == bridge_game_last_action(&record->game);
}

Outcome record_play(Record *record, Turn turn) {
    if (turn.version != ANY_VERSION && turn.version != record->version)
        return is_resend(record, turn) ? OUTCOME_UNCHANGED : OUTCOME_STALE_VERSION;
    // A version that wrapped round would let an old request apply again.
    if (record->version == INT32_MAX)
        return OUTCOME_ILLEGAL_STATE;
    if (bridge_game_act(&record->game, turn.action) != BRIDGE_OK)
        return OUTCOME_ILLEGAL_STATE;
    record->version++;
    if (record->game.status == BRIDGE_FELL)
        falls_add(record);
    return OUTCOME_CHANGED;
}

const char *record_status(const Record *record) {
    return status_names[record->game.status];
}

static bool parse_status(const char *name, BridgeStatus *status) {
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        if (strcmp(name, status_names[i]) == 0) {
            *status = (BridgeStatus)i;
            return true;
        }
    }
    return false;
}

static bool is_between(int64_t value, int64_t least, int64_t most) {
    return value >= least && value <= most;
}

static bool steps_are_possible(int64_t stepped, BridgeStatus status, int size) {
    if (status == BRIDGE_PLAYING)
        return is_between(stepped, 0, size - 1);
    if (status == BRIDGE_WON)
        return stepped == size;
    return is_between(stepped, 1, size);
}

// The version counts the actions. Each earlier attempt was 1 to `size` moves, and then an R.
static bool version_is_possible(const RecordColumns *columns, BridgeStatus status, int size) {
    int64_t earlier_attempts = columns->attempts - 1;
    int64_t in_this_attempt = columns->stepped;
    if (status == BRIDGE_QUIT)
        in_this_attempt++;
    int64_t least = earlier_attempts * 2 + in_this_attempt;
    int64_t most = earlier_attempts * (size + 1) + in_this_attempt;
    return is_between(columns->version, least, most) && columns->version <= INT32_MAX;
}

static bool is_possible(const RecordColumns *columns, BridgeStatus status, int size) {
    return is_between(columns->preset, 0, 1) && is_between(columns->seeded, 0, 1) &&
           is_between(columns->expires_at, 1, CLOCK_LAST_SECOND) &&
           is_between(columns->attempts, 1, INT32_MAX) &&
           steps_are_possible(columns->stepped, status, size) &&
           version_is_possible(columns, status, size);
}

bool record_restore(Record *record, const RecordColumns *columns) {
    BridgeStatus status;
    if (!parse_status(columns->status, &status))
        return false;
    Bridge bridge;
    if (bridge_parse(&bridge, columns->bridge) != BRIDGE_OK)
        return false;
    if (!is_possible(columns, status, bridge.size))
        return false;
    record->game = (BridgeGame){
        .bridge = bridge,
        .attempts = (uint32_t)columns->attempts,
        .stepped = (uint8_t)columns->stepped,
        .status = (uint8_t)status,
    };
    record->version = (int32_t)columns->version;
    record->preset = columns->preset == 1;
    record->expires_at = columns->expires_at;
    record->seeded = columns->seeded == 1;
    compute_commitment(record);
    return falls_parse(record, columns->falls);
}
