// A flag wins over its variable, and that over the default. Flags are matched whole, because
// getopt_long's abbreviations would break as soon as a release added a similar flag.
#include "environment.h"

#include "common/log.h"
#include "common/text.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEFAULT_THREADS = 8, FLAG_SIZE = sizeof "--" + LONGEST_FLAG, HELP_COLUMN = 24 };

typedef struct {
    const char *name;
    const char *summary;
    bool takes_file;
} CommandInfo;

static CommandInfo command_info(Command command) {
    switch (command) {
    case COMMAND_SERVE:
        return (CommandInfo){.name = "serve", .summary = "serve the game over HTTP"};
    case COMMAND_PLAY:
        return (CommandInfo){.name = "play", .summary = "play at this terminal"};
    case COMMAND_HEALTH:
        return (CommandInfo){.name = "health",
                             .summary = "exit 0 if that server's /healthz answers"};
    case COMMAND_BACKUP:
        return (CommandInfo){.name = "backup",
                             .summary = "copy a store to a new FILE, even while it is served",
                             .takes_file = true};
    case COMMAND_RESTORE:
        return (CommandInfo){.name = "restore",
                             .summary = "make a store hold exactly what FILE holds",
                             .takes_file = true};
    case COMMAND_HELP:
    case COMMAND_VERSION:
    case COMMAND_COUNT:
        break; // --help and --version are written as flags, and so have no name.
    }
    return (CommandInfo){0};
}

// The words after the program's name, as they are being read.
typedef struct {
    char **next;
    bool is_given[MOST_OPTIONS];
} CommandLine;

static char *take_word(CommandLine *line) {
    char *word = *line->next;
    line->next++;
    return word;
}

// No more of a word is shown than could be a name, because it may hold a password.
static bool refuse_word(const char *kind, const char *word) {
    int shown = (int)strcspn(word, "=:@");
    const char *ellipsis = word[shown] != '\0' ? "..." : "";
    return log_error("unknown %s '%.*s%s'; see bridge-game --help", kind, shown, word, ellipsis);
}

static bool starts_with_dashes(const char *word) {
    return strncmp(word, "--", 2) == 0;
}

// The word is --FLAG or --FLAG=VALUE. Returns NULL if the command has no such option.
static const Option *find_option(Command command, const char *word) {
    if (!starts_with_dashes(word))
        return NULL;
    const char *flag = word + 2;
    size_t length = strcspn(flag, "=");
    for (size_t i = 0; i < option_count; i++) {
        const Option *option = &option_table[i];
        bool has_name = strlen(option->flag) == length && strncmp(flag, option->flag, length) == 0;
        if (has_name && option->commands[command])
            return option;
    }
    return NULL;
}

// Returns the value of the flag in `word`, which may be the next word, or NULL if it has none.
static const char *take_value(CommandLine *line, const Option *option, const char *word) {
    const char *equals = strchr(word, '=');
    if (equals)
        return equals + 1;
    if (option->is_switch)
        return "true";
    if (!*line->next || starts_with_dashes(*line->next))
        return NULL;
    return take_word(line);
}

static bool read_flag(Options *options, CommandLine *line, const char *word) {
    const Option *option = find_option(options->command, word);
    if (!option)
        return refuse_word("option", word);
    char flag[FLAG_SIZE];
    snprintf(flag, sizeof flag, "--%s", option->flag);
    const char *value = take_value(line, option, word);
    if (!value)
        return log_error("%s needs a value", flag);
    line->is_given[option - option_table] = true;
    return option_set(options, option, flag, value);
}

static bool read_words(Options *options, CommandLine *line) {
    while (*line->next) {
        const char *word = take_word(line);
        bool is_flag = word[0] == '-' && word[1] != '\0';
        bool is_file = command_info(options->command).takes_file && !options->file && !is_flag;
        if (is_file)
            options->file = word;
        else if (!read_flag(options, line, word))
            return false;
    }
    return true;
}

static bool read_environment(Options *options, const CommandLine *line) {
    for (size_t i = 0; i < option_count; i++) {
        const Option *option = &option_table[i];
        if (line->is_given[i] || !option->commands[options->command])
            continue;
        if (!environment_set(options, option))
            return false;
    }
    environment_warn(options->command);
    return true;
}

static int default_threads(void) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return MOST_DEFAULT_THREADS;
    int cores = CPU_COUNT(&usable);
    return cores < MOST_DEFAULT_THREADS ? cores : MOST_DEFAULT_THREADS;
}

// Options with no command mean serve, because `docker run IMAGE --access-log` drops the image's
// own.
static bool read_command(Options *options, CommandLine *line) {
    if (!*line->next)
        return log_error(
            "a command is needed: serve, play, health, backup or restore; see bridge-game --help");
    if (starts_with_dashes(*line->next)) {
        options->command = COMMAND_SERVE;
        return true;
    }
    const char *word = take_word(line);
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        const char *name = command_info(command).name;
        if (name && strcmp(word, name) == 0) {
            options->command = command;
            return true;
        }
    }
    return refuse_word("command", word);
}

// These two count wherever they stand. Returns whether it found one.
static bool find_help_or_version(Options *options, char **arguments) {
    for (char **word = arguments; *word; word++) {
        if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0) {
            options->command = COMMAND_HELP;
            return true;
        }
        if (strcmp(*word, "--version") == 0) {
            options->command = COMMAND_VERSION;
            return true;
        }
    }
    return false;
}

bool options_read(Options *options, char **arguments) {
    *options = (Options){.server.threads = default_threads()};
    if (find_help_or_version(options, arguments))
        return true;
    CommandLine line = {.next = arguments};
    if (!read_command(options, &line))
        return false;
    if (!read_words(options, &line))
        return false;
    if (!read_environment(options, &line))
        return false;
    if (options->no_metrics)
        options->server.metrics = false;
    CommandInfo command = command_info(options->command);
    if (command.takes_file && (!options->file || options->file[0] == '\0'))
        return log_error("%s needs the name of a file", command.name);
    return true;
}

void options_release(Options *options) {
    for (size_t i = 0; i < options->texts.count; i++)
        free(options->texts.items[i]);
    free(options->texts.items);
    free(options->server.cors_origins.items);
}

static void print_option(FILE *out, const Option *option) {
    char usage[2 * FLAG_SIZE];
    const char *value_name = option->is_switch ? "" : option->value_name;
    snprintf(usage, sizeof usage, "  --%s %s", option->flag, value_name);
    fprintf(out, "%-*s %s", HELP_COLUMN - 1, usage, option->help);
    if (option->default_value)
        fprintf(out, " (%s)", option->default_value);
    fputc('\n', out);
}

void options_print_help(FILE *out) {
    fputs("Usage: bridge-game serve|play|health [OPTION]...\n"
          "       bridge-game backup|restore [OPTION]... FILE\n"
          "       bridge-game --help|--version\n",
          out);
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        CommandInfo info = command_info(command);
        if (!info.name)
            continue;
        fprintf(out, "\n%s: %s\n", info.name, info.summary);
        for (size_t i = 0; i < option_count; i++) {
            if (option_table[i].commands[command])
                print_option(out, &option_table[i]);
        }
    }
    fputs("\nOptions with no command mean serve. Defaults are in brackets.\n"
          "Each option of serve is also an environment variable:\n"
          "--max-games is BRIDGE_MAX_GAMES. The flag wins, and plain PORT comes last.\n"
          "BRIDGE_STORE_FILE names a file that holds the value of --store.\n",
          out);
}
