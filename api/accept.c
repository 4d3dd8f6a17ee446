#include "accept.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>

// How a header, such as "ko-KR, en;q=0.8" or "gzip, br", ranks one language, encoding or type.
typedef struct {
    bool is_named;
    double weight;
    const char *position; // The earlier entry wins a tie.
} Rank;

// An entry without a q has weight 1, and one whose q is out of range has 0.
static double weight_of(const char *entry) {
    const char *parameter = entry + strcspn(entry, ";,");
    while (*parameter == ';') {
        parameter += strspn(parameter, "; \t");
        if (strncasecmp(parameter, "q=", 2) == 0) {
            double weight = strtod(parameter + 2, NULL);
            return weight >= 0 && weight <= 1 ? weight : 0;
        }
        parameter += strcspn(parameter, ";,");
    }
    return 1;
}

// The entry may have any region.
static bool is_entry_for(const char *entry, const char *tag) {
    return text_first_word_is(entry, "-_;, \t", tag);
}

// Returns the best rank among the entries for `tag`.
static Rank rank_of(const char *header, const char *tag) {
    Rank best = {.position = header};
    const char *entry = header;
    while (*entry != '\0') {
        entry += strspn(entry, ", \t");
        if (is_entry_for(entry, tag)) {
            Rank rank = {.is_named = true, .weight = weight_of(entry), .position = entry};
            if (!best.is_named || rank.weight > best.weight)
                best = rank;
        }
        entry += strcspn(entry, ",");
    }
    return best;
}

static Rank rank_or_wildcard(const char *header, const char *tag) {
    Rank rank = rank_of(header, tag);
    return rank.is_named ? rank : rank_of(header, "*");
}

static bool outranks(Rank one, Rank other) {
    if (one.weight != other.weight)
        return one.weight > other.weight;
    return one.weight > 0 && one.position < other.position;
}

Language accept_preferred_language(const char *accept_language) {
    if (!accept_language)
        return ENGLISH;
    Language preferred = ENGLISH;
    Rank best = rank_or_wildcard(accept_language, language_code(ENGLISH));
    for (Language language = ENGLISH + 1; language < LANGUAGE_COUNT; language++) {
        Rank rank = rank_or_wildcard(accept_language, language_code(language));
        if (outranks(rank, best)) {
            preferred = language;
            best = rank;
        }
    }
    return preferred;
}

bool accept_allows_gzip(const char *accept_encoding) {
    if (!accept_encoding)
        return false;
    return rank_or_wildcard(accept_encoding, "gzip").weight > 0;
}

bool accept_names_html(const char *accept) {
    if (!accept)
        return false;
    return rank_of(accept, "text/html").weight > 0;
}

bool accept_is_only_text(const char *accept) {
    if (!accept || rank_of(accept, "text/plain").weight == 0)
        return false;
    const char *entry = accept + strspn(accept, ", \t");
    while (*entry != '\0') {
        if (!is_entry_for(entry, "text/plain") && weight_of(entry) > 0)
            return false;
        entry += strcspn(entry, ",");
        entry += strspn(entry, ", \t");
    }
    return true;
}
