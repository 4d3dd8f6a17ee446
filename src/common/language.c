#include "language.h"

const char *language_code(Language language) {
    static Words codes = WORDS("en", "ko");
    return codes[language];
}
