// Making a bridge, and writing one down.
#include "bridge/game.h"

#include <string.h>

bool bridge_size_is_valid(int64_t size) {
    return size >= BRIDGE_MIN_SIZE && size <= BRIDGE_MAX_SIZE;
}

static bool add_tile(Bridge *bridge, int number) {
    if (number != 0 && number != 1)
        return false;
    uint32_t tile_bit = (uint32_t)number << bridge->size;
    bridge->sides |= tile_bit & 0xFFFFFF; // `sides` is a field of 24 bits.
    bridge->size++;
    return true;
}

BridgeResult bridge_make(Bridge *bridge, int size, BridgeNumberGenerator generator) {
    Bridge made = {0};
    if (!bridge_size_is_valid(size))
        return BRIDGE_ILLEGAL_ARGUMENT;
    while (made.size < size)
        if (!add_tile(&made, generator.generate(generator.context)))
            return BRIDGE_ILLEGAL_ARGUMENT;
    *bridge = made;
    return BRIDGE_OK;
}

static int next_letter(void *context) {
    const char **text = context;
    char letter = **text;
    *text += 1;
    return letter == 'U' ? 1 : 0;
}

BridgeResult bridge_parse(Bridge *bridge, const char *text) {
    size_t size = strspn(text, "UD");
    if (text[size] != '\0' || size > BRIDGE_MAX_SIZE)
        return BRIDGE_ILLEGAL_ARGUMENT;
    BridgeNumberGenerator letters = {.generate = next_letter, .context = &text};
    return bridge_make(bridge, (int)size, letters);
}

char bridge_side(Bridge bridge, int tile) {
    bool upper_holds = (bridge.sides & (1U << tile)) != 0;
    return upper_holds ? 'U' : 'D';
}

void bridge_format(Bridge bridge, char text[BRIDGE_TEXT_SIZE]) {
    for (int tile = 0; tile < bridge.size; tile++)
        text[tile] = bridge_side(bridge, tile);
    text[bridge.size] = '\0';
}
