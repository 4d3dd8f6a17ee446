// What a game's state says of its past: the steps, the last action and the map.
#include "bridge/game.h"

#include <string.h>

enum { CELL_WIDTH = 4 };

static char other_side(char side) {
    return side == 'U' ? 'D' : 'U';
}

BridgeStep bridge_game_step(const BridgeGame *game, int tile) {
    bool has_fallen = game->status == BRIDGE_FELL || game->status == BRIDGE_QUIT;
    bool is_last_step = tile == game->stepped - 1;
    char safe_side = bridge_side(game->bridge, tile);
    if (has_fallen && is_last_step)
        return (BridgeStep){.move = other_side(safe_side), .safe = false};
    return (BridgeStep){.move = safe_side, .safe = true};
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

// Every cell starts with a bar, and the first bar then becomes the opening bracket.
void bridge_game_row(const BridgeGame *game, char side, char row[BRIDGE_ROW_SIZE]) {
    for (int tile = 0; tile < game->stepped; tile++)
        memcpy(row + tile * CELL_WIDTH, cell(bridge_game_step(game, tile), side), CELL_WIDTH);
    const char *ending = game->stepped > 0 ? "]" : "|  ]";
    memcpy(row + game->stepped * CELL_WIDTH, ending, strlen(ending) + 1);
    row[0] = '[';
}
