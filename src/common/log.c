#include "bridge/log.h"
#include "bridge/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 0))) static void write_line(const char *prefix, const char *format,
                                                             va_list arguments) {
    char line[PATH_MAX + 512];
    vsnprintf(line, sizeof line, format, arguments);
    text_flatten(line);
    fprintf(stderr, "%s %s\n", prefix, text_trim(line));
}

void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line("bridge-game:", format, arguments);
    va_end(arguments);
}

bool log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line("[ERROR]", format, arguments);
    va_end(arguments);
    return false;
}
