// The console's own view shows the game, and this file adds what only curl needs. Its lines have no
// version, so that one which is recalled with the up arrow works again.
#include "write.h"

#include "common/text.h"
#include "console/output_view.h"

// clang-format off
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
    "To play here, paste this line. Each reply gives the lines to paste next.",
    "여기서 플레이하려면 아래 줄을 붙여 넣으세요. 응답마다 다음에 붙여 넣을 줄이 나옵니다.");
static Words commitment = WORDS(
    "The bridge is fixed already. You can check that at the end, against this commitment:",
    "다리는 이미 정해져 있습니다. 게임이 끝나면 이 값(commitment)으로 확인할 수 있습니다:");
static Words how_to_check = WORDS(
    "If the bridge never changed, this prints the commitment from the start:",
    "다리가 바뀌지 않았다면, 아래 줄은 시작할 때 받은 값(commitment)을 출력합니다:");
static Words how_to_watch = WORDS(
    "Whoever has this line can watch the game, but cannot play it:",
    "아래 줄이 있으면 누구나 게임을 관전할 수 있지만, 조작할 수는 없습니다:");
// clang-format on

enum { PATH_SIZE = 128 };

static void say(const Terminal *terminal, Words words) {
    fprintf(terminal->console.out, "%s\n", words[terminal->console.language]);
}

// zsh would take the brackets of an IPv6 address for a pattern. Every shell knows double quotes.
static void write_url(const Terminal *terminal, const char *path) {
    const Address *address = &terminal->address;
    const char *quote = address->host[0] == '[' ? "\"" : "";
    fprintf(terminal->console.out, "%s%s://%s%s%s%s", quote, address->scheme, address->host,
            address->prefix, path, quote);
}

static void write_link(const Terminal *terminal, Words label, const char *path) {
    fputs(label[terminal->console.language], terminal->console.out);
    write_url(terminal, path);
    fputc('\n', terminal->console.out);
}

// The form may be NULL.
static void write_curl(const Terminal *terminal, const char *path, const char *form) {
    FILE *out = terminal->console.out;
    Language language = terminal->console.language;
    fputs("curl -H Accept:text/plain ", out);
    if (language != ENGLISH)
        fprintf(out, "-H Accept-Language:%s ", language_code(language));
    write_url(terminal, path);
    if (form)
        fprintf(out, " -d %s", form);
    fputc('\n', out);
}

void terminal_welcome(const Terminal *terminal) {
    say(terminal, rules);
    print_blank_line(&terminal->console);
    write_link(terminal, page, "/");
    write_link(terminal, docs, "/docs");
    print_blank_line(&terminal->console);
    say(terminal, how_to_start);
    write_curl(terminal, "/games", "size=5");
}

static void write_opening(const Terminal *terminal, const Record *record) {
    char hex[2 * COMMITMENT_SIZE + 1];
    text_from_bytes(hex, record->commitment, COMMITMENT_SIZE);
    print_welcome(&terminal->console);
    say(terminal, commitment);
    fprintf(terminal->console.out, "%s\n\n", hex);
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
    char id[2 * ID_SIZE + 1];
    char path[PATH_SIZE];
    text_from_bytes(id, record->id, ID_SIZE);
    if (record->game.status == BRIDGE_FELL) {
        snprintf(path, sizeof path, "/games/%s/retry", id);
        print_question(&terminal->console, ASK_COMMAND);
        write_curl(terminal, path, "command=R");
        write_curl(terminal, path, "command=Q");
    } else {
        snprintf(path, sizeof path, "/games/%s/moves", id);
        print_question(&terminal->console, ASK_MOVE);
        write_curl(terminal, path, "move=U");
        write_curl(terminal, path, "move=D");
    }
}

static void write_map_or_result(const Terminal *terminal, const Record *record) {
    if (bridge_game_is_over(&record->game))
        print_result(&terminal->console, &record->game);
    else
        print_map(&terminal->console, &record->game);
}

void terminal_watched_game(const Terminal *terminal, const Record *record) {
    write_map_or_result(terminal, record);
}

void terminal_game(const Terminal *terminal, const Record *record) {
    if (record->version == 0)
        write_opening(terminal, record);
    write_map_or_result(terminal, record);
    if (bridge_game_is_over(&record->game))
        write_check(terminal, record);
    else
        write_choices(terminal, record);
}

void terminal_token(const Terminal *terminal, const char *token) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/watch/%s", token);
    say(terminal, how_to_watch);
    write_curl(terminal, path, NULL);
}

void terminal_problem(const Terminal *terminal, const char *detail, const Record *game) {
    fprintf(terminal->console.out, "%s\n", detail);
    if (!game)
        return;
    print_blank_line(&terminal->console);
    terminal_game(terminal, game);
}
