// The rules of the game, as pure functions on a small value: no I/O, no allocation, no globals.
// A function that refuses leaves everything as it was.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BRIDGE_MIN_SIZE = 3,
    BRIDGE_MAX_SIZE = 20,
    BRIDGE_TEXT_SIZE = BRIDGE_MAX_SIZE + 1,    // "UDD" at its longest, with the NUL
    BRIDGE_ROW_SIZE = 4 * BRIDGE_MAX_SIZE + 2, // "[ O | X ]" at its longest, with the NUL
};

typedef enum { BRIDGE_OK, BRIDGE_ILLEGAL_ARGUMENT, BRIDGE_ILLEGAL_STATE } BridgeResult;

typedef enum { BRIDGE_PLAYING, BRIDGE_FELL, BRIDGE_WON, BRIDGE_QUIT } BridgeStatus;

// Picks the side that holds, first tile first: 1 is the upper side and 0 the lower.
typedef struct {
    int (*generate)(void *context);
    void *context;
} BridgeNumberGenerator;

typedef struct {
    uint32_t sides : 24; // bit n is set where the upper side of tile n holds
    uint32_t size : 8;
} Bridge;

// The steps, the map and the last action all follow from these, so none of them is stored.
typedef struct {
    Bridge bridge;
    uint32_t attempts;
    uint8_t stepped; // tiles stepped on in this attempt, a broken one included
    uint8_t status;  // a BridgeStatus
} BridgeGame;

typedef struct {
    char move; // 'U' or 'D'
    bool safe;
} BridgeStep;

bool bridge_size_is_valid(int64_t size);
// A refused size draws no number.
BridgeResult bridge_make(Bridge *bridge, int size, BridgeNumberGenerator generator);
// Reads a bridge written as its safe sides, such as "UDD".
BridgeResult bridge_parse(Bridge *bridge, const char *text);
void bridge_format(Bridge bridge, char text[BRIDGE_TEXT_SIZE]);
// The side of a tile that holds: 'U' or 'D'.
char bridge_side(Bridge bridge, int tile);

BridgeGame bridge_game_start(Bridge bridge);
BridgeResult bridge_game_move(BridgeGame *game, char side);
BridgeResult bridge_game_retry(BridgeGame *game);
BridgeResult bridge_game_quit(BridgeGame *game);
// Whichever of the three above `action` names: 'U', 'D', 'R' or 'Q'.
BridgeResult bridge_game_act(BridgeGame *game, char action);
bool bridge_game_is_over(const BridgeGame *game);

// What happened on `tile`, which is below `game->stepped`.
BridgeStep bridge_game_step(const BridgeGame *game, int tile);
// The action that led to this state, or 0 for a new game.
char bridge_game_last_action(const BridgeGame *game);
// The row of the map for `side`.
void bridge_game_row(const BridgeGame *game, char side, char row[BRIDGE_ROW_SIZE]);

#ifdef __cplusplus
}
#endif
