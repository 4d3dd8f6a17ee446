#include "default_store.h"
#include "variables.h"

#include "common/log.h"
#include "common/text.h"
#include "store/store.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_NEW_FILE "no new file is made, since a deploy could lose it with its games"
#define CONTAINERD_VOLUME "*/io.containerd.grpc.v1.cri/containers/*/volumes/*"

enum { SIGN_SIZE = 2 * SHOWN_NAME_SIZE };

// Other drivers write such a URL as jdbc:postgresql:// or postgresql+psycopg://.
static bool has_postgres_url(const char *text) {
    return text && fnmatch("*postgres*://*", text, FNM_CASEFOLD) == 0;
}

static bool seems_to_name_store(const char *entry) {
    static const char *const words[] = {"STOR", "DB", "DATA"};
    char name[SHOWN_NAME_SIZE];
    variable_show_name(entry, name);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasestr(name, words[i]))
            return true;
    }
    return has_postgres_url(entry);
}

// Only the image has a volume, and some platforms ignore its VOLUME. Before Linux 5.8 the kernel
// cannot tell what is a mount, and the volume is taken on trust.
static bool lacks_volume(void) {
    if (strcmp(VOLUME, "") == 0)
        return false;
    struct statx status;
    if (statx(AT_FDCWD, VOLUME, 0, 0, &status) != 0)
        return false;
    bool can_tell = (status.stx_attributes_mask & STATX_ATTR_MOUNT_ROOT) != 0;
    bool is_mount = (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
    return can_tell && !is_mount;
}

// Under Kubernetes, containerd fills a VOLUME that has no mount with a folder of its own. Only the
// mount's source tells that from a claim. Of several mounts at one place, the last is on top.
static bool has_throwaway_volume(void) {
    FILE *mounts = fopen("/proc/self/mountinfo", "r");
    if (!mounts)
        return false;
    bool is_throwaway = false;
    char source[4096];
    char place[4096];
    while (fscanf(mounts, "%*s %*s %*s %4095s %4095s %*[^\n]", source, place) == 2) {
        if (strcmp(place, VOLUME) == 0)
            is_throwaway = fnmatch(CONTAINERD_VOLUME, source, 0) == 0;
    }
    fclose(mounts);
    return is_throwaway;
}

// Returns why the default file does not seem to be the store that was meant, or NULL. The text may
// be in `buffer`.
static const char *sign_of_another_store(char buffer[static SIGN_SIZE]) {
    for (char **entry = environ; *entry; entry++) {
        if (variable_is_unknown(*entry) && seems_to_name_store(*entry)) {
            char name[SHOWN_NAME_SIZE];
            snprintf(buffer, SIGN_SIZE, "the unknown variable '%s' seems to name a store",
                     variable_show_name(*entry, name));
            return buffer;
        }
    }
    if (has_postgres_url(variable_value("DATABASE_URL")))
        return "DATABASE_URL names a PostgreSQL database, which is used only if BRIDGE_STORE does";
    if (variable_is_blank("BRIDGE_STORE"))
        return "BRIDGE_STORE is set but blank";
    if (variable_is_blank(STORE_FILE_VARIABLE))
        return STORE_FILE_VARIABLE " is set but blank";
    if (lacks_volume())
        return "nothing is mounted at " VOLUME;
    if (has_throwaway_volume())
        return VOLUME " is only a folder that containerd deletes with this container";
    return NULL;
}

bool default_store_check(const char *path) {
    if (store_file_exists(path)) {
        // People try the file first, and attach a database later.
        if (has_postgres_url(variable_value("DATABASE_URL")))
            log_line("warning: DATABASE_URL is set, but the store is the file %s; to use that "
                     "database, put its URL in BRIDGE_STORE",
                     path);
        return true;
    }
    char buffer[SIGN_SIZE];
    const char *sign = sign_of_another_store(buffer);
    if (!sign)
        return true;
    if (lacks_volume() || has_throwaway_volume())
        return log_error(
            "%s; " NO_NEW_FILE "; mount a disk or a Kubernetes claim at " VOLUME
            ", put a PostgreSQL URL in BRIDGE_STORE, or set BRIDGE_STORE=memory for a trial",
            sign);
    return log_error("%s; " NO_NEW_FILE "; put the database's URL in BRIDGE_STORE, or choose the "
                     "file with BRIDGE_STORE=%s",
                     sign, path);
}
