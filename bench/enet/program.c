#include "program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// As often as Colyseus pings. ENet's own 500 ms would add a fifth to a tick's datagrams.
#define PING_INTERVAL_MS 3000

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory == NULL) fail("out of memory");
    return memory;
}

int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

ENetAddress loopback_argument(int argc, char **argv) {
    ENetAddress address;
    if (argc < 2 || sscanf(argv[1], "127.0.0.1:%hu", &address.port) != 1)
        fail("the first argument must be 127.0.0.1:PORT");
    enet_address_set_host_ip(&address, "127.0.0.1");
    return address;
}

double number_flag(int argc, char **argv, const char *flag, const char *unit, double least, double most) {
    for (int i = 2; i + 1 < argc; i++) {
        if (strcmp(argv[i], flag) != 0) continue;
        char *rest;
        double value = strtod(argv[i + 1], &rest);
        if (rest != argv[i + 1] && strcmp(rest, unit) == 0 && value >= least && value <= most) return value;
    }
    fail("%s needs a value from %g%s to %g%s", flag, least, unit, most, unit);
}

void tune_peer(ENetPeer *peer) {
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
}
