// A flag wins over its variable, and that over the default. Flags are matched whole, because
// getopt_long's abbreviations would break as soon as a release added a similar flag.
#include "environment.h"

#include "bridge/log.h"
#include "bridge/text.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *summary;
} commands[] = {
    [COMMAND_SERVE] = {"serve", "serve the game over HTTP"},
    [COMMAND_PLAY] = {"play", "play at this terminal"},
    [COMMAND_HEALTH] = {"health", "exit 0 if that server's /healthz answers"},
    [COMMAND_BACKUP] = {"backup", "copy a file store to a new FILE, even while it is served"},
};

// No more of a word is shown than could be a name, because it may hold a password.
static bool refuse_word(const char *kind, const char *word) {
    int shown = (int)strcspn(word, "=:@");
    return log_error("unknown %s '%.*s%s'; see bridge-game --help", kind, shown, word,
                     word[shown] ? "..." : "");
}

static const Option *find_flag(Command command, const char *word, size_t length) {
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (option_is_for(option, command) && length == 2 + strlen(option->flag) &&
            strncmp(word, "--", 2) == 0 && strncmp(word + 2, option->flag, length - 2) == 0)
            return option;
    return NULL;
}

static bool read_flags(Options *options, char **words, bool given[OPTION_COUNT]) {
    for (; *words; words++) {
        if (options->command == COMMAND_BACKUP && !options->backup && **words != '-') {
            options->backup = *words;
            continue;
        }
        size_t length = strcspn(*words, "=");
        const Option *option = find_flag(options->command, *words, length);
        if (!option)
            return refuse_word("option", *words);
        char flag[32];
        snprintf(flag, sizeof flag, "--%s", option->flag);
        const char *value = option->argument ? NULL : "true";
        if ((*words)[length] == '=')
            value = *words + length + 1;
        else if (!value && words[1] && strncmp(words[1], "--", 2) != 0)
            value = *++words;
        if (!value)
            return log_error("%s needs a value", flag);
        if (!option_set(options, option, flag, value))
            return false;
        given[option - option_table] = true;
    }
    return true;
}

static int usable_cores(void) {
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 8;
    return count < 8 ? count : 8;
}

static bool read_command(Options *options, const char *word) {
    if (!word)
        return log_error(
            "a command is needed: serve, play, health or backup; see bridge-game --help");
    for (options->command = 0; options->command < COUNT_OF(commands); options->command++)
        if (strcmp(word, commands[options->command].name) == 0)
            return true;
    return refuse_word("command", word);
}

bool options_read(Options *options, char **arguments) {
    *options = (Options){.server.threads = usable_cores()};
    for (char **word = arguments; *word; word++) {
        bool help = strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0;
        if (help || strcmp(*word, "--version") == 0) {
            options->command = help ? COMMAND_HELP : COMMAND_VERSION;
            return true;
        }
    }
    bool given[OPTION_COUNT] = {false};
    if (!read_command(options, *arguments) || !read_flags(options, arguments + 1, given))
        return false;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (!given[i] && option_is_for(&option_table[i], options->command) &&
            !environment_set(options, &option_table[i]))
            return false;
    if (options->command == COMMAND_SERVE)
        environment_warn(options);
    return options->command != COMMAND_BACKUP || (options->backup && *options->backup) ||
           log_error("backup needs the name of the file to write");
}

void options_release(Options *options) {
    for (size_t i = 0; i < options->texts.count; i++)
        free(options->texts.items[i]);
    free(options->texts.items);
    free(options->server.cors_origins.items);
}

static void print_option(FILE *out, const Option *option) {
    int width = fprintf(out, "  --%s %s", option->flag, option->argument ? option->argument : "");
    fprintf(out, "%*s%s", 24 - width, "", option->help);
    if (option->fallback)
        fprintf(out, " (%s)", option->fallback);
    fputc('\n', out);
}

void options_print_help(FILE *out) {
    fputs("Usage: bridge-game serve|play|health [OPTION]...\n"
          "       bridge-game backup [OPTION]... FILE\n"
          "       bridge-game --help|--version\n",
          out);
    for (Command command = 0; command < COUNT_OF(commands); command++) {
        fprintf(out, "\n%s: %s\n", commands[command].name, commands[command].summary);
        for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++)
            if (option_is_for(option, command))
                print_option(out, option);
    }
    fputs("\nDefaults are in brackets. Each option of serve is also an environment variable:\n"
          "--max-games is BRIDGE_MAX_GAMES. The flag wins, and plain PORT comes last.\n"
          "BRIDGE_STORE_FILE names a file that holds the value of --store.\n",
          out);
}
