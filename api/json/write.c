// Numbers, and the lists of steps and falls, are raw items: cJSON would put each number through
// sprintf and sscanf, and a game's steps would be sixty nodes.
#include "write.h"

#include "common/clock.h"
#include "common/text.h"

#include <cjson/cJSON.h>
#include <string.h>

enum { USUAL_SIZE = 1000 }; // cJSON's buffer starts at this size, and grows if need be.

typedef struct {
    cJSON *root;
    bool failed; // Memory ran out for some item, so the document is not to be printed.
} Document;

// The nodes of a game only refer to these strings, which must last until it has been printed.
typedef struct {
    char id[2 * ID_SIZE + 1];
    char upper_row[BRIDGE_ROW_SIZE];
    char lower_row[BRIDGE_ROW_SIZE];
    char commitment[2 * COMMITMENT_SIZE + 1];
    char expires_at[CLOCK_TEXT_SIZE];
    char bridge[BRIDGE_TEXT_SIZE];
    char salt[2 * SALT_SIZE + 1];
} GameTexts;

// Returns the item, or NULL if it or its object could not be made.
static cJSON *add_member(Document *document, cJSON *object, const char *name, cJSON *item) {
    if (cJSON_AddItemToObjectCS(object, name, item))
        return item;
    cJSON_Delete(item);
    document->failed = true;
    return NULL;
}

static void add_element(Document *document, cJSON *array, cJSON *item) {
    if (cJSON_AddItemToArray(array, item))
        return;
    cJSON_Delete(item);
    document->failed = true;
}

// A text that is NULL could not be made, and fails the document.
static void add_text(Document *document, cJSON *object, const char *name, const char *text) {
    add_member(document, object, name, text ? cJSON_CreateStringReference(text) : NULL);
}

static void add_number(Document *document, cJSON *object, const char *name, int64_t number) {
    char digits[TEXT_DECIMAL_SIZE];
    add_member(document, object, name, cJSON_CreateRaw(text_from_number((uint64_t)number, digits)));
}

static void add_flag(Document *document, cJSON *object, const char *name, bool flag) {
    add_member(document, object, name, cJSON_CreateBool(flag));
}

static const char *step_as_json(BridgeStep step) {
    if (step.move == 'U')
        return step.safe ? "{\"move\":\"U\",\"safe\":true}" : "{\"move\":\"U\",\"safe\":false}";
    return step.safe ? "{\"move\":\"D\",\"safe\":true}" : "{\"move\":\"D\",\"safe\":false}";
}

static void add_steps(Document *document, cJSON *object, const BridgeGame *game) {
    char text[BRIDGE_MAX_SIZE * sizeof "{\"move\":\"D\",\"safe\":false}" + sizeof "[]"];
    char *end = stpcpy(text, "[");
    for (int tile = 0; tile < game->stepped; tile++) {
        if (tile > 0)
            end = stpcpy(end, ",");
        end = stpcpy(end, step_as_json(bridge_game_step(game, tile)));
    }
    stpcpy(end, "]");
    add_member(document, object, "steps", cJSON_CreateRaw(text));
}

static void add_falls(Document *document, cJSON *object, const Record *record) {
    uint8_t tiles[FALLS_LIMIT];
    int count = record_falls(record, tiles);
    if (count < 0)
        return;
    char text[FALLS_LIMIT * sizeof "20" + sizeof "[]"];
    char *end = stpcpy(text, "[");
    for (int i = 0; i < count; i++) {
        char digits[TEXT_DECIMAL_SIZE];
        if (i > 0)
            end = stpcpy(end, ",");
        end = stpcpy(end, text_from_number(tiles[i], digits));
    }
    stpcpy(end, "]");
    add_member(document, object, "falls", cJSON_CreateRaw(text));
}

static void add_map(Document *document, cJSON *object, const BridgeGame *game, GameTexts *texts) {
    bridge_game_row(game, 'U', texts->upper_row);
    bridge_game_row(game, 'D', texts->lower_row);
    cJSON *map = add_member(document, object, "map", cJSON_CreateArray());
    add_element(document, map, cJSON_CreateStringReference(texts->upper_row));
    add_element(document, map, cJSON_CreateStringReference(texts->lower_row));
}

static void add_reveal(Document *document, cJSON *object, const Record *record, GameTexts *texts) {
    bridge_format(record->game.bridge, texts->bridge);
    text_from_bytes(texts->salt, record->salt, SALT_SIZE);
    cJSON *reveal = add_member(document, object, "reveal", cJSON_CreateObject());
    add_text(document, reveal, "bridge", texts->bridge);
    add_text(document, reveal, "salt", texts->salt);
}

// Adds every member of a game but its id.
static void add_state(Document *document, cJSON *object, const Record *record, GameTexts *texts) {
    const BridgeGame *game = &record->game;
    text_from_bytes(texts->commitment, record->commitment, COMMITMENT_SIZE);
    clock_write(record->expires_at, texts->expires_at);
    add_number(document, object, "size", game->bridge.size);
    add_text(document, object, "status", record_status(record));
    add_flag(document, object, "success", game->status == BRIDGE_WON);
    add_number(document, object, "attempts", game->attempts);
    add_map(document, object, game, texts);
    add_steps(document, object, game);
    add_number(document, object, "version", record->version);
    add_text(document, object, "commitment", texts->commitment);
    add_text(document, object, "expires_at", texts->expires_at);
    add_falls(document, object, record);
    if (record->seeded)
        add_flag(document, object, "seeded", true);
    if (record->preset)
        add_flag(document, object, "preset", true);
    if (bridge_game_is_over(game))
        add_reveal(document, object, record, texts);
}

static void add_game(Document *document, cJSON *object, const Record *record, GameTexts *texts) {
    text_from_bytes(texts->id, record->id, ID_SIZE);
    add_text(document, object, "id", texts->id);
    add_state(document, object, record, texts);
}

static Document start(void) {
    return (Document){.root = cJSON_CreateObject()};
}

// Prints the document and frees it.
static Json finish(Document *document) {
    char *text = NULL;
    if (!document->failed)
        text = cJSON_PrintBuffered(document->root, USUAL_SIZE, false);
    cJSON_Delete(document->root);
    if (!text)
        return (Json){0};
    // A newline takes the NUL's place. It keeps a terminal's prompt off the reply, and log entries
    // on their own lines.
    size_t length = strlen(text);
    text[length] = '\n';
    return (Json){.text = text, .size = length + 1};
}

Json json_game(const Record *record) {
    Document document = start();
    GameTexts texts;
    add_game(&document, document.root, record, &texts);
    return finish(&document);
}

Json json_watched_game(const Record *record) {
    Document document = start();
    GameTexts texts;
    add_state(&document, document.root, record, &texts);
    return finish(&document);
}

Json json_token(const char *token) {
    Document document = start();
    add_text(&document, document.root, "token", token);
    return finish(&document);
}

Json json_problem(const ProblemBody *problem) {
    Document document = start();
    cJSON *root = document.root;
    GameTexts texts;
    add_text(&document, root, "title", problem->title);
    add_number(&document, root, "status", problem->status);
    add_text(&document, root, "code", problem->code);
    add_text(&document, root, "detail", problem->detail);
    if (problem->example)
        add_member(&document, root, "example", cJSON_CreateRaw(problem->example));
    if (problem->game) {
        cJSON *game = add_member(&document, root, "game", cJSON_CreateObject());
        add_game(&document, game, problem->game, &texts);
    }
    return finish(&document);
}

Json json_log_entry(const LogEntry *entry) {
    Document document = start();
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
