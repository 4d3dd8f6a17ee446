// Crosses the bridge UDD on the engine alone, with one fall on the way.
#include "bridge/game.h"

#include <stdio.h>

int main(void) {
    Bridge bridge;
    if (bridge_parse(&bridge, "UDD") != BRIDGE_OK)
        return 1;
    BridgeGame game = bridge_game_start(bridge);
    for (const char *action = "UURUDD"; *action != '\0'; action++) {
        if (bridge_game_act(&game, *action) != BRIDGE_OK)
            return 1;
    }

    char row[BRIDGE_ROW_SIZE];
    bridge_game_row(&game, 'U', row);
    puts(row);
    bridge_game_row(&game, 'D', row);
    puts(row);
    if (game.status == BRIDGE_WON)
        printf("Won at attempt %u\n", (unsigned)game.attempts);
    return 0;
}
