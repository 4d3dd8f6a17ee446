// The four actions, and the states that allow them.
#include "bridge/game.h"

BridgeGame bridge_game_start(Bridge bridge) {
    return (BridgeGame){.bridge = bridge, .attempts = 1, .status = BRIDGE_PLAYING};
}

static BridgeStatus status_after(const BridgeGame *game, char side) {
    if (side != bridge_side(game->bridge, game->stepped))
        return BRIDGE_FELL;
    return game->stepped + 1 == game->bridge.size ? BRIDGE_WON : BRIDGE_PLAYING;
}

BridgeResult bridge_game_move(BridgeGame *game, char side) {
    if (side != 'U' && side != 'D')
        return BRIDGE_ILLEGAL_ARGUMENT;
    if (game->status != BRIDGE_PLAYING)
        return BRIDGE_ILLEGAL_STATE;
    game->status = (uint8_t)status_after(game, side);
    game->stepped++;
    return BRIDGE_OK;
}

BridgeResult bridge_game_retry(BridgeGame *game) {
    if (game->status != BRIDGE_FELL)
        return BRIDGE_ILLEGAL_STATE;
    game->status = BRIDGE_PLAYING;
    game->stepped = 0;
    game->attempts++;
    return BRIDGE_OK;
}

BridgeResult bridge_game_quit(BridgeGame *game) {
    if (game->status != BRIDGE_FELL)
        return BRIDGE_ILLEGAL_STATE;
    game->status = BRIDGE_QUIT;
    return BRIDGE_OK;
}

BridgeResult bridge_game_act(BridgeGame *game, char action) {
    if (action == 'R')
        return bridge_game_retry(game);
    if (action == 'Q')
        return bridge_game_quit(game);
    return bridge_game_move(game, action);
}

bool bridge_game_is_over(const BridgeGame *game) {
    return game->status == BRIDGE_WON || game->status == BRIDGE_QUIT;
}
