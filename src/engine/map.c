// What a game's state says of its past: the steps, the last action and the map.
#include "bridge/game.h"

#include <string.h>

BridgeStep bridge_game_step(const BridgeGame *game, int tile) {
    bool fallen = game->status == BRIDGE_FELL || game->status == BRIDGE_QUIT;
    bool safe = !fallen || tile + 1 < game->stepped;
    bool upper_holds = bridge_side(game->bridge, tile) == 'U';
    return (BridgeStep){.move = upper_holds == safe ? 'U' : 'D', .safe = safe};
}

char bridge_game_last_action(const BridgeGame *game) {
    if (game->status == BRIDGE_QUIT)
        return 'Q';
    if (game->stepped > 0)
        return bridge_game_step(game, game->stepped - 1).move;
    return game->attempts > 1 ? 'R' : '\0';
}

static const char *cell(BridgeStep step, char side) {
    if (step.move != side)
        return "|   ";
    return step.safe ? "| O " : "| X ";
}

void bridge_game_row(const BridgeGame *game, char side, char row[static BRIDGE_ROW_SIZE]) {
    char *end = row;
    for (int tile = 0; tile < game->stepped; tile++)
        end = mempcpy(end, cell(bridge_game_step(game, tile), side), 4);
    stpcpy(end, game->stepped > 0 ? "]" : "|  ]");
    row[0] = '[';
}
