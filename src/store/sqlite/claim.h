// The store's files as files: taking them for this process alone, and noticing if they are lost.
#pragma once

#include <limits.h>
#include <stdbool.h>

typedef struct {
    int descriptor; // This holds the lock.
    int wal_descriptor;
    char path[PATH_MAX];
    char wal_path[PATH_MAX + sizeof "-wal"];
    const char *name; // for messages
} Claim;

// Creates the file if need be, with mode 0600, locks it, and checks that it is ours or empty. Logs
// one line if it fails. Either way, it needs claim_release.
bool claim_file(Claim *claim, const char *location);
// SQLite applies any -wal file that it finds. This returns whether there is one beside a file that
// is not in WAL mode, as there is after a backup has been copied over a crashed server's store.
bool claim_has_foreign_wal(const Claim *claim);
// Finds the damage that SQLite would not notice. Logs one line and returns false if there is any.
bool claim_check_whole(const Claim *claim);
// Once SQLite has opened its WAL, this makes the files private, and notes which WAL it is.
bool claim_wal(Claim *claim);
// SQLite goes on committing to files that have been removed or replaced. If they have been, this
// returns what the operator should do, and otherwise NULL.
const char *claim_fault(const Claim *claim);
bool claim_is_replaced(const Claim *claim);
// This must follow sqlite3_close, because closing any descriptor of a file drops SQLite's POSIX
// locks on it.
void claim_release(const Claim *claim);

// Logs one line and returns false if the file is a mount of its own, as `docker run -v FILE:FILE`
// makes it.
bool claim_check_not_mounted_alone(const Claim *claim);
// Logs one line and returns false if the path has a -wal file with something in it, but no store.
bool claim_check_no_lone_wal(const char *path, const char *name);
// Returns `path`, unless the location is a mistaken setting, which may have a password in it.
const char *claim_name(const char *location, const char *path);
