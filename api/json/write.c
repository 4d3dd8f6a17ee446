// cJSON prints every document, but the nodes and their text live on the stack, so writing a reply
// allocates nothing and cannot run out of memory. Values that are made here from a fixed alphabet
// are raw items: cJSON would put each number through sprintf and sscanf, and look at each character
// of a string twice.
#include "write.h"

#include "bridge/clock.h"
#include "bridge/text.h"

#include <cjson/cJSON.h>
#include <string.h>

// Room for the largest document.
typedef struct {
    cJSON nodes[24];
    size_t count;
    char text[JSON_LIMIT]; // the raw items, one after another
    char *end;
} Document;

static cJSON *add(Document *document, cJSON *parent, const char *name, int type, const char *text) {
    cJSON *node = &document->nodes[document->count++];
    *node = (cJSON){.type = type, .string = (char *)name, .valuestring = (char *)text};
    cJSON_AddItemToArray(parent, node); // links a member too; a root has no parent to link to
    return node;
}

// Adds the raw item that has been written from `document->end` up to `end`.
static void add_written(Document *document, cJSON *parent, const char *name, char *end) {
    add(document, parent, name, cJSON_Raw, document->end);
    document->end = end + 1;
}

static void add_number(Document *document, cJSON *parent, const char *name, int64_t number) {
    char digits[TEXT_DECIMAL_SIZE];
    add_written(document, parent, name,
                stpcpy(document->end, text_from_number((uint64_t)number, digits)));
}

// For text that needs no escape.
static void add_plain(Document *document, cJSON *parent, const char *name, const char *text) {
    add_written(document, parent, name, stpcpy(stpcpy(stpcpy(document->end, "\""), text), "\""));
}

static void add_map(Document *document, cJSON *parent, const BridgeGame *game) {
    cJSON *map = add(document, parent, "map", cJSON_Array, NULL);
    for (const char *side = "UD"; *side; side++) {
        char row[BRIDGE_ROW_SIZE];
        bridge_game_row(game, *side, row);
        add_plain(document, map, NULL, row);
    }
}

static void add_steps(Document *document, cJSON *parent, const BridgeGame *game) {
    static const char *const written[2][2] = {
        {",{\"move\":\"D\",\"safe\":false}", ",{\"move\":\"D\",\"safe\":true}"},
        {",{\"move\":\"U\",\"safe\":false}", ",{\"move\":\"U\",\"safe\":true}"},
    };
    char *end = stpcpy(document->end, "[");
    for (int tile = 0; tile < game->stepped; tile++) {
        BridgeStep step = bridge_game_step(game, tile);
        end = stpcpy(end, &written[step.move == 'U'][step.safe][tile == 0]); // no first comma
    }
    add_written(document, parent, "steps", stpcpy(end, "]"));
}

static void add_reveal(Document *document, cJSON *parent, const Record *record) {
    char text[2 * SALT_SIZE + 1];
    cJSON *reveal = add(document, parent, "reveal", cJSON_Object, NULL);
    bridge_format(record->game.bridge, text);
    add_plain(document, reveal, "bridge", text);
    add_plain(document, reveal, "salt", text_from_bytes(text, record->salt, SALT_SIZE));
}

static void fill_game(Document *document, cJSON *object, const Record *record) {
    const BridgeGame *game = &record->game;
    char hex[2 * COMMITMENT_SIZE + 1];
    add_plain(document, object, "id", text_from_bytes(hex, record->id, ID_SIZE));
    add_number(document, object, "size", game->bridge.size);
    add_plain(document, object, "status", record_status(record));
    add(document, object, "success", game->status == BRIDGE_WON ? cJSON_True : cJSON_False, NULL);
    add_number(document, object, "attempts", game->attempts);
    add_map(document, object, game);
    add_steps(document, object, game);
    add_number(document, object, "version", record->version);
    add_plain(document, object, "commitment",
              text_from_bytes(hex, record->commitment, COMMITMENT_SIZE));
    add_plain(document, object, "expires_at", clock_format(record->expires_at));
    if (record->preset)
        add(document, object, "preset", cJSON_True, NULL);
    if (bridge_game_is_over(game))
        add_reveal(document, object, record);
}

static cJSON *start(Document *document) {
    document->count = 0;
    document->end = document->text;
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
    if (entry->code)
        add(&document, root, "code", cJSON_String, entry->code);
    add_number(&document, root, "duration_us", entry->microseconds);
    return print(root, out);
}
