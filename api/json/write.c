// Numbers, and the lists of steps and falls, are raw items: cJSON would put each number through
// sprintf and sscanf, and a game's steps would be sixty nodes.
#include "write.h"

#include "bridge/clock.h"
#include "bridge/text.h"

#include <cjson/cJSON.h>
#include <string.h>

// Every addition is checked, and a failure sticks.
typedef struct {
    cJSON *root;
    bool failed;
} Document;

// A game's strings, which its nodes only refer to.
typedef struct {
    char id[2 * ID_SIZE + 1], commitment[2 * COMMITMENT_SIZE + 1], salt[2 * SALT_SIZE + 1];
    char upper[BRIDGE_ROW_SIZE], lower[BRIDGE_ROW_SIZE], bridge[BRIDGE_TEXT_SIZE];
    char expires_at[CLOCK_TEXT_SIZE];
} GameTexts;

// An item of an array has no name.
static cJSON *add(Document *document, cJSON *parent, const char *name, cJSON *item) {
    if (name ? cJSON_AddItemToObjectCS(parent, name, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    document->failed = true;
    return NULL;
}

// The text must last until the document is printed.
static void add_text(Document *document, cJSON *parent, const char *name, const char *text) {
    add(document, parent, name, text ? cJSON_CreateStringReference(text) : NULL);
}

static void add_number(Document *document, cJSON *parent, const char *name, int64_t number) {
    char digits[TEXT_DECIMAL_SIZE];
    add(document, parent, name, cJSON_CreateRaw(text_from_number((uint64_t)number, digits)));
}

static cJSON *create_steps(const BridgeGame *game) {
    static const char *const written[2][2] = {
        {",{\"move\":\"D\",\"safe\":false}", ",{\"move\":\"D\",\"safe\":true}"},
        {",{\"move\":\"U\",\"safe\":false}", ",{\"move\":\"U\",\"safe\":true}"},
    };
    char text[BRIDGE_MAX_SIZE * sizeof ",{\"move\":\"D\",\"safe\":false}"];
    char *end = stpcpy(text, "[");
    for (int tile = 0; tile < game->stepped; tile++) {
        BridgeStep step = bridge_game_step(game, tile);
        end = stpcpy(end, &written[step.move == 'U'][step.safe][tile == 0]); // no first comma
    }
    stpcpy(end, "]");
    return cJSON_CreateRaw(text);
}

static void add_falls(Document *document, cJSON *object, const Record *record) {
    uint8_t tiles[FALLS_LIMIT];
    char digits[TEXT_DECIMAL_SIZE];
    char text[FALLS_LIMIT * sizeof "20" + sizeof "[]"];
    int count = record_falls(record, tiles);
    char *end = stpcpy(text, "[");
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? "," : ""), text_from_number(tiles[i], digits));
    stpcpy(end, "]");
    if (count >= 0)
        add(document, object, "falls", cJSON_CreateRaw(text));
}

static void add_reveal(Document *document, cJSON *object, const Record *record, GameTexts *texts) {
    cJSON *reveal = add(document, object, "reveal", cJSON_CreateObject());
    bridge_format(record->game.bridge, texts->bridge);
    add_text(document, reveal, "bridge", texts->bridge);
    add_text(document, reveal, "salt", text_from_bytes(texts->salt, record->salt, SALT_SIZE));
}

// All but the id.
static void add_state(Document *document, cJSON *object, const Record *record, GameTexts *texts) {
    const BridgeGame *game = &record->game;
    add_number(document, object, "size", game->bridge.size);
    add_text(document, object, "status", record_status(record));
    add(document, object, "success", cJSON_CreateBool(game->status == BRIDGE_WON));
    add_number(document, object, "attempts", game->attempts);
    cJSON *map = add(document, object, "map", cJSON_CreateArray());
    bridge_game_row(game, 'U', texts->upper);
    bridge_game_row(game, 'D', texts->lower);
    add_text(document, map, NULL, texts->upper);
    add_text(document, map, NULL, texts->lower);
    add(document, object, "steps", create_steps(game));
    add_number(document, object, "version", record->version);
    add_text(document, object, "commitment",
             text_from_bytes(texts->commitment, record->commitment, COMMITMENT_SIZE));
    add_text(document, object, "expires_at", clock_write(record->expires_at, texts->expires_at));
    add_falls(document, object, record);
    if (record->seeded)
        add(document, object, "seeded", cJSON_CreateTrue());
    if (record->preset)
        add(document, object, "preset", cJSON_CreateTrue());
    if (bridge_game_is_over(game))
        add_reveal(document, object, record, texts);
}

static void add_game(Document *document, cJSON *object, const Record *record, GameTexts *texts) {
    add_text(document, object, "id", text_from_bytes(texts->id, record->id, ID_SIZE));
    add_state(document, object, record, texts);
}

// The newline keeps a terminal's prompt off the reply, and log entries on their own lines.
static Json finish(Document *document) {
    enum { USUAL_SIZE = 1000 }; // the buffer grows if need be
    Json json = {.text = document->failed ? NULL
                                          : cJSON_PrintBuffered(document->root, USUAL_SIZE, false)};
    cJSON_Delete(document->root);
    if (json.text) {
        json.size = strlen(json.text) + 1;
        json.text[json.size - 1] = '\n';
    }
    return json;
}

Json json_game(const Record *record) {
    Document document = {.root = cJSON_CreateObject()};
    GameTexts texts;
    add_game(&document, document.root, record, &texts);
    return finish(&document);
}

Json json_watched_game(const Record *record) {
    Document document = {.root = cJSON_CreateObject()};
    GameTexts texts;
    add_state(&document, document.root, record, &texts);
    return finish(&document);
}

Json json_token(const char *token) {
    Document document = {.root = cJSON_CreateObject()};
    add_text(&document, document.root, "token", token);
    return finish(&document);
}

Json json_problem(const ProblemBody *problem) {
    Document document = {.root = cJSON_CreateObject()};
    cJSON *root = document.root;
    GameTexts texts;
    add_text(&document, root, "title", problem->title);
    add_number(&document, root, "status", problem->status);
    add_text(&document, root, "code", problem->code);
    add_text(&document, root, "detail", problem->detail);
    if (problem->example)
        add(&document, root, "example", cJSON_CreateRaw(problem->example));
    if (problem->game)
        add_game(&document, add(&document, root, "game", cJSON_CreateObject()), problem->game,
                 &texts);
    return finish(&document);
}

Json json_log_entry(const LogEntry *entry) {
    Document document = {.root = cJSON_CreateObject()};
    cJSON *root = document.root;
    add_text(&document, root, "time", entry->time);
    add_text(&document, root, "client", entry->client);
    add_text(&document, root, "method", entry->method);
    add_text(&document, root, "route", entry->route);
    if (entry->game)
        add_text(&document, root, "game", entry->game);
    add_number(&document, root, "status", entry->status);
    if (entry->code)
        add_text(&document, root, "code", entry->code);
    add_number(&document, root, "duration_us", entry->microseconds);
    return finish(&document);
}
