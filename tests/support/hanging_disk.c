// Takes the place of the C library's syncs, and hangs for as long as the file $HANG_WHILE exists.
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fdatasync(int descriptor) {
    const char *flag = getenv("HANG_WHILE");
    while (flag && access(flag, F_OK) == 0)
        usleep(5000);
    return (int)syscall(SYS_fdatasync, descriptor);
}

int fsync(int descriptor) {
    return fdatasync(descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
