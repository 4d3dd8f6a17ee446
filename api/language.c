#include "language.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    bool named;
    double weight;
    const char *position; // the earlier wins a tie
} Rank;

static double weight_of(const char *entry) {
    const char *parameter = entry + strcspn(entry, ";,");
    if (*parameter != ';')
        return 1;
    parameter += 1 + strspn(parameter + 1, " \t");
    if (strncasecmp(parameter, "q=", 2) != 0)
        return 1;
    double weight = strtod(parameter + 2, NULL);
    return weight >= 0 && weight <= 1 ? weight : 0;
}

// The best rank among the entries for `tag`, with any region.
static Rank rank_of(const char *header, const char *tag) {
    Rank best = {.position = header};
    for (const char *entry = header; *entry; entry += strcspn(entry, ",")) {
        entry += strspn(entry, ", \t");
        size_t length = strcspn(entry, "-_;, \t");
        if (length == strlen(tag) && strncasecmp(entry, tag, length) == 0 &&
            (!best.named || weight_of(entry) > best.weight))
            best = (Rank){true, weight_of(entry), entry};
    }
    return best;
}

static Rank rank_or_wildcard(const char *header, const char *tag) {
    Rank rank = rank_of(header, tag);
    return rank.named ? rank : rank_of(header, "*");
}

Language language_preferred(const char *accept_language) {
    if (!accept_language)
        return ENGLISH;
    Rank korean = rank_or_wildcard(accept_language, "ko");
    Rank english = rank_or_wildcard(accept_language, "en");
    if (korean.weight != english.weight)
        return korean.weight > english.weight ? KOREAN : ENGLISH;
    return korean.weight > 0 && korean.position < english.position ? KOREAN : ENGLISH;
}
