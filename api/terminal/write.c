// The console's own view shows the game, and this file adds what only curl needs. Its lines have no
// version, so that one which is recalled with the up arrow works again. Each reply fits a screen of
// 24 lines, and the lines to play with come last.
#include "write.h"

#include "common/clock.h"
#include "common/text.h"
#include "console/output_view.h"

#include <stdlib.h>
#include <string.h>

// PowerShell shows only the first 200 characters of a reply, so its line comes early.
// clang-format off
static Words greeting = WORDS(
    "This is the bridge-crossing game. You can play it here, with curl alone.\n"
    "In Windows PowerShell, first run: Remove-Item alias:curl",
    "다리 건너기 게임입니다. curl만으로 여기서 플레이할 수 있습니다.\n"
    "Windows PowerShell에서는 먼저 실행하세요: Remove-Item alias:curl");
static Words rules = WORDS(
    "Cross a bridge of 3 to 20 tiles, in as few attempts as you can.\n"
    "On each tile only one side holds: the upper (U) or the lower (D).\n"
    "If you fall, retry the same bridge from its first tile (R), or quit (Q).",
    "3~20칸짜리 다리를 되도록 적은 시도로 건너 보세요.\n"
    "칸마다 위(U)와 아래(D) 중 한쪽만 안전합니다.\n"
    "떨어지면 같은 다리를 처음부터 다시 건너거나(R) 종료할 수 있습니다(Q).");
static Words page = WORDS("To play in a browser: ", "브라우저에서 플레이하기: ");
static Words docs = WORDS("To try the JSON API: ", "JSON API 써 보기: ");
static Words how_to_start = WORDS(
    "Paste one of the two lines below. Each reply gives the lines to paste next.",
    "아래 두 줄 중 하나를 붙여 넣으세요. 응답마다 다음에 붙여 넣을 줄이 나옵니다.");
static Words daily_bridge = WORDS(
    "Today's bridge is the same for everyone. The date is in UTC, so put in your own\n"
    "if it differs:",
    "오늘의 다리는 모두에게 같습니다. 날짜는 UTC 기준이니, 다르면 바꿔 넣으세요:");
static Words random_bridge = WORDS("Or cross a new bridge of your own:", "또는 나만의 새 다리를 건너세요:");
static Words another_bridge = WORDS("To cross a new bridge:", "새 다리 건너기:");
static Words commitment = WORDS(
    "The bridge is fixed already. At the end, you can check it by this commitment:",
    "다리는 이미 정해져 있습니다. 끝나면 이 값(commitment)으로 확인할 수 있습니다:");
static Words how_to_come_back = WORDS(
    "Keep this line. It brings you back to the game, and makes no move:",
    "아래 줄을 보관하세요. 이동하지 않고 이 게임으로 돌아옵니다:");
static Words how_to_watch = WORDS(
    "With this line or this link, a friend can watch the game, but cannot play it:",
    "아래 줄이나 링크가 있으면 친구가 관전할 수 있지만, 조작할 수는 없습니다:");
static Words has_fallen = WORDS(
    "The player has fallen, and may retry or quit.",
    "플레이어가 떨어졌습니다. 재시도하거나 종료할 수 있습니다.");
static Words watching_page = WORDS("To watch in a browser: ", "브라우저에서 관전하기: ");
static Words how_to_wait = WORDS(
    "This line waits a while for the next change:",
    "아래 줄은 다음 변화를 잠시 기다립니다:");
static Words how_to_check = WORDS(
    "If the bridge never changed, this prints the commitment from the start.\n"
    "If you have no sha256sum, as on older macOS, write shasum -a 256 in its place:",
    "다리가 바뀌지 않았다면, 아래 줄은 시작할 때 받은 값(commitment)을 출력합니다.\n"
    "예전 macOS처럼 sha256sum이 없다면, 대신 shasum -a 256을 쓰세요:");
// clang-format on

// The page's daily bridge has this size too, and the date for its seed.
enum { DAILY_SIZE = 10 };

enum { PATH_SIZE = 128, OPTIONS_SIZE = 64 };

static void say(const Terminal *terminal, Words words) {
    fprintf(terminal->console.out, "%s\n", words[terminal->console.language]);
}

static void say_label(const Terminal *terminal, Words label) {
    fputs(label[terminal->console.language], terminal->console.out);
}

static void write_url(const Terminal *terminal, const char *path) {
    const Address *address = &terminal->address;
    fprintf(terminal->console.out, "%s://%s%s%s", address->scheme, address->host, address->prefix,
            path);
}

static void write_link(const Terminal *terminal, const char *path) {
    write_url(terminal, path);
    fputc('\n', terminal->console.out);
}

// The options may be NULL.
static void write_curl(const Terminal *terminal, const char *path, const char *options) {
    FILE *out = terminal->console.out;
    Language language = terminal->console.language;
    fputs("curl -H Accept:text/plain ", out);
    if (language != ENGLISH)
        fprintf(out, "-H Accept-Language:%s ", language_code(language));
    // zsh would take the brackets of an IPv6 address for a pattern. Every shell knows double
    // quotes.
    const char *quote = terminal->address.host[0] == '[' ? "\"" : "";
    fputs(quote, out);
    write_url(terminal, path);
    fputs(quote, out);
    if (options)
        fprintf(out, " %s", options);
    fputc('\n', out);
}

// `action` is what follows the game's own path, such as "/moves".
static void write_player_curl(const Terminal *terminal, const Record *record, const char *action,
                              const char *options) {
    char id[2 * ID_SIZE + 1];
    char path[PATH_SIZE];
    text_from_bytes(id, record->id, ID_SIZE);
    snprintf(path, sizeof path, "/games/%s%s", id, action);
    write_curl(terminal, path, options);
}

static void write_watcher_curl(const Terminal *terminal, const char *token, const char *options) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/watch/%s", token);
    write_curl(terminal, path, options);
}

static void write_watcher_link(const Terminal *terminal, const char *token) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/#watch=%s", token);
    write_link(terminal, path);
}

// Two -d options need no quotes, as an & between the fields would.
static void write_daily_curl(const Terminal *terminal, int64_t now) {
    char time[CLOCK_TEXT_SIZE];
    clock_write(now, time);
    int date_length = (int)strcspn(time, "T");
    char options[OPTIONS_SIZE];
    snprintf(options, sizeof options, "-d size=%d -d seed=%.*s", DAILY_SIZE, date_length, time);
    write_curl(terminal, "/games", options);
}

static void write_new_game_curl(const Terminal *terminal) {
    write_curl(terminal, "/games", "-d size=5");
}

void terminal_welcome(const Terminal *terminal, int64_t now) {
    say(terminal, greeting);
    print_blank_line(&terminal->console);
    say(terminal, rules);
    print_blank_line(&terminal->console);
    say_label(terminal, page);
    write_link(terminal, "/");
    say_label(terminal, docs);
    write_link(terminal, "/docs");
    print_blank_line(&terminal->console);
    say(terminal, how_to_start);
    print_blank_line(&terminal->console);
    say(terminal, daily_bridge);
    write_daily_curl(terminal, now);
    say(terminal, random_bridge);
    write_new_game_curl(terminal);
}

void terminal_way_on(const Terminal *terminal) {
    print_blank_line(&terminal->console);
    say(terminal, another_bridge);
    write_new_game_curl(terminal);
}

void terminal_token(const Terminal *terminal, const char *token) {
    say(terminal, how_to_watch);
    write_watcher_curl(terminal, token, NULL);
    write_watcher_link(terminal, token);
}

void terminal_opening(const Terminal *terminal, const Record *record, const char *token) {
    char hex[2 * COMMITMENT_SIZE + 1];
    text_from_bytes(hex, record->commitment, COMMITMENT_SIZE);
    print_welcome(&terminal->console);
    say(terminal, commitment);
    fprintf(terminal->console.out, "%s\n", hex);
    say(terminal, how_to_come_back);
    write_player_curl(terminal, record, "", NULL);
    terminal_token(terminal, token);
    print_blank_line(&terminal->console);
}

void terminal_reopening(const Terminal *terminal, const char *token) {
    terminal_token(terminal, token);
    print_blank_line(&terminal->console);
}

// The tile is the one that is to be stepped on next, as on the page, or else the one that broke.
static void write_position(const Terminal *terminal, const BridgeGame *game) {
    FILE *out = terminal->console.out;
    int tile = game->status == BRIDGE_FELL ? game->stepped : game->stepped + 1;
    int size = game->bridge.size;
    switch (terminal->console.language) {
    case ENGLISH:
        fprintf(out, "Tile %d of %d, attempt %u\n", tile, size, game->attempts);
        break;
    case KOREAN:
        fprintf(out, "%d칸 중 %d번째, %u번째 시도\n", size, tile, game->attempts);
        break;
    case LANGUAGE_COUNT:
        abort();
    }
}

static void write_check(const Terminal *terminal, const Record *record) {
    char salt[2 * SALT_SIZE + 1];
    char bridge[BRIDGE_TEXT_SIZE];
    text_from_bytes(salt, record->salt, SALT_SIZE);
    bridge_format(record->game.bridge, bridge);
    print_blank_line(&terminal->console);
    say(terminal, how_to_check);
    fprintf(terminal->console.out, "printf %%s %s:%s | sha256sum\n", salt, bridge);
}

static void write_choices(const Terminal *terminal, const Record *record) {
    if (record->game.status == BRIDGE_FELL) {
        print_question(&terminal->console, ASK_COMMAND);
        write_player_curl(terminal, record, "/retry", "-d command=R");
        write_player_curl(terminal, record, "/retry", "-d command=Q");
    } else {
        print_question(&terminal->console, ASK_MOVE);
        write_player_curl(terminal, record, "/moves", "-d move=U");
        write_player_curl(terminal, record, "/moves", "-d move=D");
    }
}

void terminal_game(const Terminal *terminal, const Record *record) {
    if (bridge_game_is_over(&record->game)) {
        print_result(&terminal->console, &record->game);
        write_check(terminal, record);
        terminal_way_on(terminal);
        return;
    }
    write_position(terminal, &record->game);
    print_map(&terminal->console, &record->game);
    write_choices(terminal, record);
}

void terminal_watched_game(const Terminal *terminal, const Record *record, const char *token) {
    if (bridge_game_is_over(&record->game)) {
        print_result(&terminal->console, &record->game);
        terminal_way_on(terminal);
        return;
    }
    write_position(terminal, &record->game);
    print_map(&terminal->console, &record->game);
    if (record->game.status == BRIDGE_FELL)
        say(terminal, has_fallen);
    say_label(terminal, watching_page);
    write_watcher_link(terminal, token);
    say(terminal, how_to_wait);
    // With -G, curl puts the field in the query string, where a ? would need quotes.
    char options[OPTIONS_SIZE];
    snprintf(options, sizeof options, "-G -d after=%d", record->version);
    write_watcher_curl(terminal, token, options);
}

void terminal_problem(const Terminal *terminal, const char *detail, const Record *game) {
    fprintf(terminal->console.out, "%s\n", detail);
    if (!game)
        return;
    print_blank_line(&terminal->console);
    terminal_game(terminal, game);
}
