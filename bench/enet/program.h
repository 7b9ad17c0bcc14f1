// What the relay and its load generator both need: arguments, a clock and the peer settings.
#ifndef PROGRAM_H
#define PROGRAM_H

#include <enet/enet.h>
#include <stddef.h>
#include <stdint.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

// The most that one packet carries, which keeps it in one datagram.
#define MAX_PAYLOAD 1200

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *allocate(size_t count, size_t size);
int64_t now_ns(void);

// The first argument, which must be 127.0.0.1:PORT.
ENetAddress loopback_argument(int argc, char **argv);

// The number after a flag. A unit after the number, as in "10s", must be the given one.
double number_flag(int argc, char **argv, const char *flag, const char *unit, double least, double most);

// Turns off the dropping of unreliable packets and spaces out the pings.
void tune_peer(ENetPeer *peer);

#endif
