// cmocka, with the headers that it needs first.
#pragma once

#include "common/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state)
// `item` is being declared, and the array may be one of pointers.
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define EACH(item, array)                                                                          \
    for (__typeof__(*(array)) *item = (array); item < (array) + COUNT_OF(array); item++)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole = (text);                                                                \
        if (!strstr(whole, part))                                                                  \
            fail_msg("\"%s\" is not in \"%s\"", part, whole);                                      \
    } while (0)

// Hands over allocated memory, which lasts until the program ends.
void *keep(void *memory);
// Formats into such memory.
__attribute__((format(printf, 1, 2))) char *text(const char *format, ...);
char *repeated(const char *part, size_t times);
// A number below `bound`, from a sequence that is the same in every run.
unsigned random_below(unsigned bound);
char random_letter(const char *letters);
// A location for --store that holds no games, of the kind in $TEST_STORE: memory (the default),
// file, or a PostgreSQL URL.
const char *empty_store(void);
