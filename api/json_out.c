// cJSON prints every document, but the nodes and their text live on the stack, so writing a reply
// allocates nothing and cannot run out of memory. Numbers are raw items, because cJSON would put
// each through sprintf and sscanf.
#include "json_out.h"

#include "bridge/clock.h"
#include "bridge/text.h"

#include <cjson/cJSON.h>
#include <string.h>

// Room for the largest document. Each node has space for a value that is made here.
typedef struct {
    struct {
        cJSON node;
        char text[BRIDGE_ROW_SIZE];
    } items[24 + BRIDGE_MAX_SIZE];
    size_t count;
} Document;

static char *next_text(Document *document) {
    return document->items[document->count].text;
}

static cJSON *add(Document *document, cJSON *parent, const char *name, int type, const char *text) {
    cJSON *node = &document->items[document->count++].node;
    *node = (cJSON){.type = type, .string = (char *)name, .valuestring = (char *)text};
    cJSON_AddItemToArray(parent, node); // links a member too; a root has no parent to link to
    return node;
}

static void add_number(Document *document, cJSON *parent, const char *name, int64_t number) {
    add(document, parent, name, cJSON_Raw, text_from_number((uint64_t)number, next_text(document)));
}

static void add_hex(Document *document, cJSON *parent, const char *name, const uint8_t *bytes,
                    size_t size) {
    add(document, parent, name, cJSON_String, text_from_bytes(next_text(document), bytes, size));
}

static void add_map(Document *document, cJSON *parent, const BridgeGame *game) {
    cJSON *map = add(document, parent, "map", cJSON_Array, NULL);
    for (const char *side = "UD"; *side; side++) {
        bridge_game_row(game, *side, next_text(document));
        add(document, map, NULL, cJSON_String, next_text(document));
    }
}

static void add_steps(Document *document, cJSON *parent, const BridgeGame *game) {
    static const char *const written[2][2] = {
        {"{\"move\":\"D\",\"safe\":false}", "{\"move\":\"D\",\"safe\":true}"},
        {"{\"move\":\"U\",\"safe\":false}", "{\"move\":\"U\",\"safe\":true}"},
    };
    cJSON *steps = add(document, parent, "steps", cJSON_Array, NULL);
    for (int tile = 0; tile < game->stepped; tile++) {
        BridgeStep step = bridge_game_step(game, tile);
        add(document, steps, NULL, cJSON_Raw, written[step.move == 'U'][step.safe]);
    }
}

static void add_reveal(Document *document, cJSON *parent, const Record *record) {
    cJSON *reveal = add(document, parent, "reveal", cJSON_Object, NULL);
    bridge_format(record->game.bridge, next_text(document));
    add(document, reveal, "bridge", cJSON_String, next_text(document));
    add_hex(document, reveal, "salt", record->salt, SALT_SIZE);
}

static void fill_game(Document *document, cJSON *object, const Record *record) {
    const BridgeGame *game = &record->game;
    add_hex(document, object, "id", record->id, ID_SIZE);
    add_number(document, object, "size", game->bridge.size);
    add(document, object, "status", cJSON_String, record_status(record));
    add(document, object, "success", game->status == BRIDGE_WON ? cJSON_True : cJSON_False, NULL);
    add_number(document, object, "attempts", game->attempts);
    add_map(document, object, game);
    add_steps(document, object, game);
    add_number(document, object, "version", record->version);
    add_hex(document, object, "commitment", record->commitment, COMMITMENT_SIZE);
    add(document, object, "expires_at", cJSON_String, clock_format(record->expires_at));
    if (record->preset)
        add(document, object, "preset", cJSON_True, NULL);
    if (bridge_game_is_over(game))
        add_reveal(document, object, record);
}

static cJSON *start(Document *document) {
    document->count = 0;
    return add(document, NULL, NULL, cJSON_Object, NULL);
}

// The newline keeps a terminal's prompt off the reply, and log entries on their own lines.
static size_t print(cJSON *root, char *out) {
    if (!cJSON_PrintPreallocated(root, out, JSON_LIMIT - 8, false))
        return 0;
    return (size_t)(stpcpy(strchr(out, '\0'), "\n") - out);
}

size_t json_write_game(char out[static JSON_LIMIT], const Record *record) {
    Document document;
    cJSON *root = start(&document);
    fill_game(&document, root, record);
    return print(root, out);
}

size_t json_write_problem(char out[static JSON_LIMIT], const ProblemBody *problem) {
    Document document;
    cJSON *root = start(&document);
    add(&document, root, "title", cJSON_String, problem->title);
    add_number(&document, root, "status", problem->status);
    add(&document, root, "code", cJSON_String, problem->code);
    add(&document, root, "detail", cJSON_String, problem->detail);
    if (problem->game)
        fill_game(&document, add(&document, root, "game", cJSON_Object, NULL), problem->game);
    return print(root, out);
}

size_t json_write_log_entry(char out[static JSON_LIMIT], const LogEntry *entry) {
    Document document;
    cJSON *root = start(&document);
    add(&document, root, "time", cJSON_String, entry->time);
    add(&document, root, "client", cJSON_String, entry->client);
    add(&document, root, "method", cJSON_String, entry->method);
    add(&document, root, "route", cJSON_String, entry->route);
    if (entry->game)
        add(&document, root, "game", cJSON_String, entry->game);
    add_number(&document, root, "status", entry->status);
    add_number(&document, root, "duration_us", entry->microseconds);
    return print(root, out);
}
