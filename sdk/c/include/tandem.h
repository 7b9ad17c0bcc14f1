/* Tandem's client for C99 and C++. docs/sdk-c.md has a quick start.
 *
 * Errors.   A function returns TANDEM_OK, TANDEM_NONE or an error, whose detail
 *           tandem_last_error() then has. Results go through the last arguments,
 *           and are zero unless the status is TANDEM_OK.
 * Handles.  A handle is a number from 1 to 2^53 that is never used again. Close each
 *           one that you are given. One that is closed, or of another kind, gives
 *           TANDEM_BAD_HANDLE.
 * Memory.   You never free anything, and the library keeps no pointer of yours.
 *           What a client lends (text, bytes, arrays) is valid until the next
 *           tandem_poll() or tandem_close() of that client.
 * Pointers. NULL gives TANDEM_BAD_REQUEST, except where marked TANDEM_OPTIONAL,
 *           inside structs, and for data of size 0.
 * Text.     UTF-8 that ends in a zero. Anything else gives TANDEM_BAD_REQUEST.
 * Structs.  One that begins with `size` can grow in a later version. Zero it, which
 *           is every default, and set `size`, for results too:
 *               tandem_options options = {.size = sizeof options, .name = "Ada"};
 * Threads.  The library never calls you. Any thread may use a handle, but one at a
 *           time: a call that overlaps another on the same client, or on what was made
 *           from it, gives TANDEM_BUSY. Links take any number of threads at once.
 *
 * The library cannot be unloaded, nor used in the child of a fork.
 */
#ifndef TANDEM_H
#define TANDEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TANDEM_OPTIONAL

typedef uint64_t tandem_handle;
typedef double tandem_seconds;

/* ---- Errors ---- */

/* The numbers never change. Those from 10 on are the codes that all SDKs share. */
typedef int32_t tandem_status;
enum tandem_statuses {
    TANDEM_OK = 0,
    TANDEM_NONE = 1,             /* no failure, but nothing to give: no event, no such value */
    TANDEM_BAD_HANDLE = 2,       /* the handle is closed, of another kind, or never was one */
    TANDEM_BUSY = 3,             /* another thread is using the handle */
    TANDEM_INTERNAL = 4,         /* a fault in the library; please report its detail */
    TANDEM_BAD_REQUEST = 10,     /* the request can never work as it is */
    TANDEM_BAD_VALUE = 11,       /* a value cannot be encoded, or is of another type */
    TANDEM_BANNED = 12,          /* the operator has banned this player or address */
    TANDEM_CLOSED = 13,          /* the client was closed, or the server shut down */
    TANDEM_CONFLICT = 14,        /* a condition did not hold */
    TANDEM_EXPIRED = 15,         /* the server no longer holds this client's seat */
    TANDEM_KICKED = 16,          /* the host removed this peer */
    TANDEM_LIMIT_REACHED = 17,   /* there are too many of something */
    TANDEM_NOT_FOUND = 18,       /* no such object, player, peer or claim */
    TANDEM_NOT_HOST = 19,        /* only the host may do that */
    TANDEM_NOT_IN_ROOM = 20,     /* the client is in no room */
    TANDEM_NOT_OWNER = 21,       /* it belongs to another peer */
    TANDEM_OLD_ROUND = 22,       /* its round ended while it was on its way */
    TANDEM_OUT_OF_RANGE = 23,    /* a counter would pass its bounds */
    TANDEM_OUTCOME_UNKNOWN = 24, /* the answer was lost; the room shows what happened */
    TANDEM_PROTOCOL_ERROR = 25,  /* one end broke the protocol */
    TANDEM_ROOM_CLOSED = 26,     /* the room takes no new peers */
    TANDEM_ROOM_EXISTS = 27,     /* a room has that name */
    TANDEM_ROOM_FULL = 28,       /* there are not enough free seats */
    TANDEM_ROOM_NOT_FOUND = 29,  /* no room has that name or code */
    TANDEM_TAKEN = 30,           /* somebody else was first */
    TANDEM_TOO_LARGE = 31,       /* something is over a limit on its size, or your buffer's */
    TANDEM_UNAUTHORIZED = 32,    /* a spectator cannot do that, or a key or token is wrong */
    TANDEM_UNAVAILABLE = 33,     /* storage does not answer, or is full */
    TANDEM_UNREACHABLE = 34,     /* the server does not answer */
    TANDEM_WRONG_KEY = 35,       /* the server's key is not the pinned one */
    TANDEM_WRONG_PASSWORD = 36,  /* the room needs another password */
    TANDEM_WRONG_PROTOCOL = 37,  /* the server speaks another version of the protocol */
    TANDEM_WRONG_VERSION = 38,   /* the room runs another version of the game */
    TANDEM_UNKNOWN = 99          /* a code from a newer server; its detail says more */
};

/* The code as other SDKs spell it, such as "room_full". It is valid for good. */
const char *tandem_status_name(tandem_status status);

/* A sentence about this thread's last error, and the name of the limit that it passed, if
 * any. Neither is NULL, and both are valid until this thread's next error. */
const char *tandem_last_error(void);
const char *tandem_last_limit(void);

/* How many handles are open in the process, to check for leaks. */
tandem_status tandem_live_handles(size_t *count);

/* ---- Bare links ----
 *
 * A game needs none of this. A link is one encrypted UDP connection with no session on it, for
 * a client in another language that speaks docs/protocol.md itself. It has an ordered lane of
 * bytes and an unreliable lane of datagrams. Acks, resends and keep-alives happen in the
 * background. What you queue leaves at tandem_link_flush(), or with the link's next packet. */

typedef tandem_handle tandem_link;

enum {
    TANDEM_KEY_SIZE = 44,        /* a server's key as text, with its zero */
    TANDEM_MAX_DATAGRAM = 65536,
    TANDEM_MAX_FRESH = 1000
};

/* Starts to dial host:port, host:port#KEY to accept only that key, or https://host/prefix.
 * Only a malformed address fails here. You can queue at once. */
tandem_status tandem_link_dial(const char *address, tandem_link *link);

/* TANDEM_NONE while dialling, TANDEM_OK while open, and then for good the error that ended
 * the link. What had arrived can still be read; what is queued after that is dropped. */
tandem_status tandem_link_state(tandem_link link);

/* The key that the server proved to hold, as in an address. TANDEM_NONE before the handshake. */
tandem_status tandem_link_key(tandem_link link, char *buffer, size_t capacity,
                              TANDEM_OPTIONAL size_t *length);

/* Queues ordered bytes: all, or none and TANDEM_LIMIT_REACHED if 32 MiB would be unacknowledged. */
tandem_status tandem_link_write(tandem_link link, const void *data, size_t size);

/* Takes up to `capacity` ordered bytes, or gives TANDEM_NONE. Unread bytes slow the server down. */
tandem_status tandem_link_read(tandem_link link, void *buffer, size_t capacity, size_t *size);

/* Queues a datagram, which arrives whole or not at all. While dialling it is dropped. */
tandem_status tandem_link_send(tandem_link link, const void *data, size_t size);

/* Queues a datagram of 1 to TANDEM_MAX_FRESH bytes, such as stream values, that goes ahead of
 * all else and whose loss is reported. Receipts grow from 1. One that has not left after 100 ms,
 * or when 64 newer ones wait, counts as lost. `urgent` (0 or 1) asks for a prompt ack, so that a
 * loss is known after about a round trip. */
tandem_status tandem_link_send_fresh(tandem_link link, const void *data, size_t size, int32_t urgent,
                                     uint64_t *receipt);

/* The receipt of the next fresh datagram that seems lost, or TANDEM_NONE. Each is in the end
 * acknowledged or reported, though of 4,096 reports that nobody takes the oldest gives way. */
tandem_status tandem_link_next_lost(tandem_link link, uint64_t *receipt);

/* Takes the oldest datagram, with how long ago it arrived, or gives TANDEM_NONE. If it does not
 * fit, it stays, and TANDEM_TOO_LARGE comes with its size. Beyond 1 MiB the oldest are dropped. */
tandem_status tandem_link_receive(tandem_link link, void *buffer, size_t capacity, size_t *size,
                                  TANDEM_OPTIONAL tandem_seconds *age);

/* Sends what is queued, as far as the network has room. The rest follows by itself. */
tandem_status tandem_link_flush(tandem_link link);

/* Blocks until something has arrived or been lost, or the state has changed, since the last
 * wait. TANDEM_NONE if the timeout comes first. Closing the link ends the wait. */
tandem_status tandem_link_wait(tandem_link link, tandem_seconds timeout);

typedef struct tandem_link_stats {
    size_t size;
    tandem_seconds silence; /* since the server was last heard, or else since the dial */
    tandem_seconds round_trip;
    tandem_seconds jitter;
    double loss; /* the recent share of sent packets that were lost, from 0 to 1 */
    uint64_t bytes_sent; /* with IP and UDP headers */
    uint64_t bytes_received;
    uint64_t packets_sent;
    uint64_t packets_received;
    uint64_t dropped; /* datagrams that a queue had no room for, either way */
    uint64_t unsent;  /* ordered bytes that have not been sent once */
    uint64_t unacked; /* ordered bytes not acknowledged, the unsent ones included */
} tandem_link_stats;

tandem_status tandem_link_get_stats(tandem_link link, tandem_link_stats *stats);

/* Ends the link and its handle at once, without waiting for what is unacknowledged. The server
 * is told `reason`, normally TANDEM_CLOSED. With TANDEM_NONE it is told nothing, as when a
 * network fails. */
tandem_status tandem_link_close(tandem_link link, tandem_status reason);

#ifdef __cplusplus
}
#endif

#endif
