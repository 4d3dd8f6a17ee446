// The loop between the two views. The engine refuses the 0 that a view returns at the end of the
// input, which ends the loop.
#include "input_view.h"
#include "output_view.h"

static bool choose_bridge(const Console *console, Bridge *bridge) {
    int size = read_bridge_size(console);
    if (size == 0)
        return false;
    if (console->preset.size == 0)
        return bridge_make(bridge, size, console->generator) == BRIDGE_OK;
    *bridge = console->preset;
    return true;
}

static bool start(const Console *console, BridgeGame *game) {
    Bridge bridge;
    if (!choose_bridge(console, &bridge))
        return false;
    print_blank_line(console);
    *game = bridge_game_start(bridge);
    return true;
}

static bool take_turn(const Console *console, BridgeGame *game) {
    if (game->status == BRIDGE_FELL)
        return bridge_game_act(game, read_game_command(console)) == BRIDGE_OK;
    if (bridge_game_move(game, read_moving(console)) != BRIDGE_OK)
        return false;
    print_map(console, game);
    return true;
}

static bool finish(const Console *console, BridgeGame *game) {
    while (!bridge_game_is_over(game))
        if (!take_turn(console, game))
            return false;
    print_result(console, game);
    return true;
}

bool console_play(const Console *console) {
    BridgeGame game;
    print_welcome(console);
    if (!start(console, &game))
        return false;
    return finish(console, &game);
}
