/* Preloaded into the game, so that it plays one frame for each order and stands still in between.
 *
 * A frame is: the client's turn, then the server's, each followed by a wait for the threads that carry packets,
 * generate the map and build meshes. So when a frame is reported done, picture and server agree on the world. */

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define ORIGINAL(name) \
    static __typeof__(name) *original; \
    if (!original) original = dlsym(RTLD_NEXT, #name)
#define BILLION 1000000000LL
#define NAP_MICROSECONDS 50
#define MOST_NAPS 20000

static struct { int32_t microseconds, is_drawn; } order = {0, 1};
static int orders = -1, reports = -1;
static atomic_int is_locked;
static sem_t server_may_go, server_is_done;
static __thread int64_t game_nanoseconds; /* only ever set on the thread that draws */

static int others_are_busy(void) {
    DIR *threads = opendir("/proc/self/task");
    int is_busy = 0, self = syscall(SYS_gettid);
    for (struct dirent *thread; threads && !is_busy && (thread = readdir(threads));) {
        int id = atoi(thread->d_name);
        if (!id || id == self) continue;
        char path[32], status[64] = "";
        snprintf(path, sizeof path, "%d/stat", id);
        int file = openat(dirfd(threads), path, O_RDONLY);
        if (file < 0) continue;
        char *name_end = read(file, status, sizeof status - 1) > 0 ? strrchr(status, ')') : NULL;
        is_busy = name_end && (name_end[2] == 'R' || name_end[2] == 'D');
        close(file);
    }
    if (threads) closedir(threads);
    return is_busy;
}

/* Two quiet looks in a row, since work can pass to a thread that one look has already seen asleep. */
static void await_quiet(void) {
    for (int quiet = 0, naps = 0; quiet < 2 && naps < MOST_NAPS;) {
        if (others_are_busy()) quiet = 0, naps++, usleep(NAP_MICROSECONDS);
        else quiet++;
    }
}

static void take(sem_t *semaphore) {
    while (sem_wait(semaphore)) {}
}

/* The game runs freely, to load and to let the player join, until the first order comes. */
static int lock_if_ordered(void) {
    if (orders < 0) {
        orders = open(getenv("OPTIMUS_ORDERS"), O_RDWR);
        reports = open(getenv("OPTIMUS_REPORTS"), O_RDWR);
    }
    if (poll(&(struct pollfd){orders, POLLIN, 0}, 1, 0) < 1) return 0;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    game_nanoseconds = now.tv_sec * BILLION + now.tv_nsec;
    sem_init(&server_may_go, 0, 0);
    sem_init(&server_is_done, 0, 0);
    is_locked = 1;
    take(&server_is_done);
    return 1;
}

void glXSwapBuffers(void *display, unsigned long window) {
    ORIGINAL(glXSwapBuffers);
    static int (*sync_display)(void *, int);
    if (!sync_display) sync_display = dlsym(RTLD_DEFAULT, "XSync");

    if (order.is_drawn) {
        original(display, window);
        sync_display(display, 0);
    }
    if (is_locked) {
        await_quiet();
        sem_post(&server_may_go);
        take(&server_is_done);
        await_quiet();
        if (write(reports, "", 1) != 1) _exit(1);
    } else if (!lock_if_ordered()) {
        return;
    }
    if (read(orders, &order, sizeof order) != sizeof order) _exit(1);
    game_nanoseconds += order.microseconds * 1000LL;
    sync_display(display, 0); /* fetches the keys that were pressed meanwhile */
}

/* The client measures its frames by this clock, and hands the same time on to the server. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    ORIGINAL(clock_gettime);
    if (clock != CLOCK_MONOTONIC_RAW || !game_nanoseconds) return original(clock, time);
    *time = (struct timespec){game_nanoseconds / BILLION, game_nanoseconds % BILLION};
    return 0;
}

/* Between two of its steps the server waits here for packets. It now waits for its turn instead. */
int sem_timedwait(sem_t *packets, const struct timespec *deadline) {
    ORIGINAL(sem_timedwait);
    char thread[16] = "";
    if (is_locked) prctl(PR_GET_NAME, thread);
    if (strcmp(thread, "Server")) return original(packets, deadline);
    sem_post(&server_is_done);
    take(&server_may_go);
    if (!sem_trywait(packets)) return 0;
    errno = ETIMEDOUT;
    return -1;
}

/* Most of a frame's cost is its triangles, and nobody looks at the frames within a hold. */
void glDrawElements(unsigned mode, int count, unsigned type, const void *indices) {
    ORIGINAL(glDrawElements);
    if (order.is_drawn) original(mode, count, type, indices);
}

/* No setting keeps the client's own socket off the other interfaces. */
int bind(int socket, const struct sockaddr *address, socklen_t length) {
    static int (*original)(int, const struct sockaddr *, socklen_t);
    if (!original) original = dlsym(RTLD_NEXT, "bind");
    if (address->sa_family != AF_INET) return original(socket, address, length);
    struct sockaddr_in loopback = *(const struct sockaddr_in *)address;
    loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return original(socket, (const struct sockaddr *)&loopback, sizeof loopback);
}
