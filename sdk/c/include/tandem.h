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
 *           The others never change. Enums and flags may gain values, but keep their numbers.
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

/* The release that this header is from. */
#define TANDEM_VERSION "1.0.0"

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

/* ---- Values ----
 *
 * Properties, messages and streams hold values, which travel as CBOR. Make one with the helpers
 * below; it only points at your data. One that you are given is never TANDEM_VALUE_JSON, and its
 * data has a zero after it, so text is a C string. */

enum tandem_value_types {
    TANDEM_VALUE_NONE = 0, /* no value: a deleted property, an unwritten stream */
    TANDEM_VALUE_NULL = 1,
    TANDEM_VALUE_BOOL = 2,    /* `integer` is 0 or 1 */
    TANDEM_VALUE_INTEGER = 3, /* `integer`; one that you are given has `number` too */
    TANDEM_VALUE_NUMBER = 4,  /* `number` */
    TANDEM_VALUE_TEXT = 5,    /* this and the rest: `data` and `size` */
    TANDEM_VALUE_BYTES = 6,
    TANDEM_VALUE_CBOR = 7, /* any value, encoded; lists and maps come as this */
    TANDEM_VALUE_JSON = 8  /* any value, as JSON text */
};

typedef struct tandem_value {
    int32_t type;
    int64_t integer;
    double number;
    const void *data;
    size_t size;
} tandem_value;

static inline tandem_value tandem_value_of(int32_t type, const void *data, size_t size) {
    tandem_value value = {type, 0, 0, data, size};
    return value;
}
static inline tandem_value tandem_integer(int64_t integer) {
    tandem_value value = {TANDEM_VALUE_INTEGER, integer, 0, NULL, 0};
    return value;
}
static inline tandem_value tandem_number(double number) {
    tandem_value value = {TANDEM_VALUE_NUMBER, 0, number, NULL, 0};
    return value;
}
static inline tandem_value tandem_bool(bool truth) {
    tandem_value value = {TANDEM_VALUE_BOOL, truth, 0, NULL, 0};
    return value;
}
static inline tandem_value tandem_null(void) { return tandem_value_of(TANDEM_VALUE_NULL, NULL, 0); }
static inline tandem_value tandem_text(const char *text) {
    return tandem_value_of(text ? TANDEM_VALUE_TEXT : TANDEM_VALUE_NONE, text, text ? strlen(text) : 0);
}
static inline tandem_value tandem_json(const char *json) {
    return tandem_value_of(json ? TANDEM_VALUE_JSON : TANDEM_VALUE_NONE, json, json ? strlen(json) : 0);
}
static inline tandem_value tandem_bytes(const void *data, size_t size) {
    return tandem_value_of(TANDEM_VALUE_BYTES, data, size);
}
static inline tandem_value tandem_cbor(const void *data, size_t size) {
    return tandem_value_of(TANDEM_VALUE_CBOR, data, size);
}

/* Write any value as JSON (as docs/pipe.md shows it) or as CBOR. Like every function that fills
 * a buffer, they give TANDEM_TOO_LARGE and the length, without the zero, if it is too short. */
tandem_status tandem_value_to_json(tandem_value value, char *buffer, size_t capacity,
                                   TANDEM_OPTIONAL size_t *length);
tandem_status tandem_value_to_cbor(tandem_value value, void *buffer, size_t capacity, size_t *size);

typedef tandem_handle tandem_client;

/* Read into a map by key, or into a list or map by position, or give TANDEM_NONE. The client only
 * lends the memory. Each call reads the value from its start. */
tandem_status tandem_value_field(tandem_client client, tandem_value map, const char *key, tandem_value *field);
tandem_status tandem_value_item(tandem_client client, tandem_value list, size_t index,
                                TANDEM_OPTIONAL tandem_value *key, tandem_value *item);

/* ---- Clients ---- */

/* A peer, a player or an object. In one room no two things ever share an id, and 0 is none. */
typedef uint64_t tandem_id;

/* Something asked of the server. Each ends in exactly one TANDEM_EVENT_DONE with this number,
 * unless the function itself fails or the client is closed first. */
typedef uint64_t tandem_request;

enum tandem_transports { TANDEM_BEST_TRANSPORT = 0, TANDEM_UDP_ONLY = 1, TANDEM_WEBSOCKET_ONLY = 2 };

typedef struct tandem_options {
    size_t size;
    const char *app;      /* the game's id, "demo" by default; apps never see each other's rooms */
    const char *version;  /* two versions never share a room */
    const char *name;     /* what other peers see */
    const char *identity; /* a secret that makes this the same player each time */
    const char *token;    /* or a JWT from the studio's login */
    const char *host_key; /* the app's secret, for a headless host */
    int32_t transport;
    bool stream_events; /* gives TANDEM_EVENT_STREAMED; most games read streams once a frame instead */
    bool direct_paths;  /* the player agrees to them (docs/direct.md); other peers then learn this machine's address */
} tandem_options;

/* Starts to connect to host:port, host:port#KEY, https://host/prefix, wss:// or ws://. Requests
 * can be made at once. If the server cannot be reached, they fail with the reason. */
tandem_status tandem_connect(const char *address, TANDEM_OPTIONAL const tandem_options *options,
                             tandem_client *client);

/* Leaves the room, after up to 2 s for queued requests to get through. It also closes the
 * client's watches, trackers, input syncs and match. */
tandem_status tandem_close(tandem_client client);

/* Sends what you have queued. Without it the next poll does, a frame later. */
tandem_status tandem_flush(tandem_client client);

/* For a program with no frames: flushes, and blocks until a poll may have something.
 * TANDEM_NONE if the timeout comes first. */
tandem_status tandem_wait(tandem_client client, tandem_seconds timeout);

/* While paused, as for loading a level, polls only send: events queue, and streams keep their
 * newest value. A host keeps its role through 10 s of a pause, and else 3 s without a poll. */
tandem_status tandem_pause(tandem_client client);
tandem_status tandem_unpause(tandem_client client);

/* Breaks the connection, which then resumes with nothing lost. */
tandem_status tandem_reconnect(tandem_client client);

/* Replaces the login token, which should be done before it expires. */
tandem_status tandem_set_token(tandem_client client, const char *token);

/* Puts a simulated link in the way, such as "mobile" or "rtt=100ms,loss=5%". "" ends it. */
tandem_status tandem_simulate_link(tandem_client client, const char *link);

typedef struct tandem_connection {
    size_t size;
    bool connected;
    bool reconnecting;
    const char *account;   /* this player's id in saves, scores and bans; no secret */
    const char *region;
    const char *transport; /* "udp" or "websocket" */
    tandem_seconds round_trip;
    tandem_seconds jitter;
    double loss;
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t packets_sent;
    uint64_t packets_received;
    uint64_t dropped; /* unreliable messages that the link had no room for */
    int32_t direct_peers; /* how many are on a direct path now, whose bytes are not in the figures above */
    uint64_t direct_bytes_sent;
    uint64_t direct_bytes_received;
} tandem_connection;

tandem_status tandem_get_connection(tandem_client client, tandem_connection *connection);

enum { TANDEM_IDENTITY_SIZE = 64 };

/* Make a secret for tandem_options.identity; or read one from a file, which is created if absent. */
tandem_status tandem_new_identity(char *buffer, size_t capacity, TANDEM_OPTIONAL size_t *length);
tandem_status tandem_load_identity(const char *path, char *buffer, size_t capacity,
                                   TANDEM_OPTIONAL size_t *length);

/* ---- Events ----
 *
 *     tandem_event event = {.size = sizeof event};
 *     while (tandem_poll(client, &event) == TANDEM_OK) { ... }      once a frame
 *
 * The body of that loop is the handler. The room changes only inside tandem_poll(), so until you
 * poll again you read it as it was right after the event, and what has just ended can still be read.
 *
 * For a message with `to_host`, the body is also a transaction. Its reads see this host's
 * unconfirmed writes, and all that it asks for goes to the server at the next tandem_poll(), as one
 * update with the mark that the message was handled. If that is refused, or the host is closed or
 * lost first, the message comes again, here or at the next host. So it takes effect once, provided
 * that its effects are in the room and not in your variables. Never leave the loop on such an event. */

enum tandem_event_types {
    TANDEM_EVENT_CONNECTED = 1,
    TANDEM_EVENT_DISCONNECTED = 2, /* status; for good, so close the client */
    TANDEM_EVENT_DONE = 3,         /* request, status, and the results that its function names */
    TANDEM_EVENT_REFUSED = 4,      /* status: any failure in the room, for a log */
    TANDEM_EVENT_JOINED = 5,       /* name; events with `catching_up` then tell what is there */
    TANDEM_EVENT_CLOSED = 6,       /* status, TANDEM_OK after tandem_leave(); the room's last event */
    TANDEM_EVENT_RESET = 7,        /* crashed; events were missed, so read the room anew */
    TANDEM_EVENT_PEER_JOINED = 8,  /* peer */
    TANDEM_EVENT_PEER_LEFT = 9,    /* peer, kicked, and the reason as detail */
    TANDEM_EVENT_PEER_AWAY = 10,   /* peer; its seat is held */
    TANDEM_EVENT_PEER_BACK = 11,   /* peer */
    TANDEM_EVENT_PLAYER_JOINED = 12,    /* player, peer, name */
    TANDEM_EVENT_PLAYER_LEFT = 13,      /* player, peer, name */
    TANDEM_EVENT_HOST_CHANGED = 14,     /* peer */
    TANDEM_EVENT_PROPERTY_CHANGED = 15, /* name, value; player, object or neither; the writer as peer */
    TANDEM_EVENT_CLAIMED = 16,          /* name, player */
    TANDEM_EVENT_RELEASED = 17,         /* name, player */
    TANDEM_EVENT_RECEIVED = 18,         /* name, value, peer, to_host, and object for an RPC */
    TANDEM_EVENT_SPAWNED = 19,          /* object, its kind as name, its owner as peer */
    TANDEM_EVENT_DESPAWNED = 20,        /* this and the next five: the same */
    TANDEM_EVENT_OWNER_CHANGED = 21,
    TANDEM_EVENT_LOCK_CHANGED = 22,
    TANDEM_EVENT_ZONE_CHANGED = 23,
    TANDEM_EVENT_SIGHT_CHANGED = 24,
    TANDEM_EVENT_STREAMED = 25,      /* with value; not for kinds that are tracked or synced */
    TANDEM_EVENT_ROUND_STARTED = 26, /* number */
    TANDEM_EVENT_SETTINGS_CHANGED = 27,
    TANDEM_EVENT_BAD_VALUE = 28, /* name, status: another peer sent a pose or input that is none */
    TANDEM_EVENT_ROOMS = 29,     /* a watch's page: handle, rooms, next; or status, and then no more */
    TANDEM_EVENT_STEP = 30,      /* handle, body, input, time: see input sync */
    TANDEM_EVENT_IN_STEP = 31,   /* object, number: see tandem_tracker_in_step() */
    TANDEM_EVENT_PHASE = 32      /* handle, the phase as name, the round as number */
};

typedef struct tandem_property {
    const char *key;
    tandem_value value;
    uint32_t flags; /* TANDEM_PER_ROUND and TANDEM_LISTED; 0 in what you are given */
} tandem_property;

typedef struct tandem_listing {
    size_t size;
    const char *name;
    const char *code;
    int32_t players;
    int32_t max_players;
    bool closed;
    bool has_password;
    const tandem_property *properties; /* the listed ones */
    size_t properties_count;
} tandem_listing;

typedef struct tandem_save_info {
    size_t size;
    const char *slot;
    const char *version;
    double when; /* seconds since 1970, by the server's clock */
    int32_t bytes;
} tandem_save_info;

typedef struct tandem_score {
    size_t size;
    int32_t rank; /* 1 is the best */
    const char *name;
    const char *account;
    double value;
    bool mine;
    uint64_t ghost; /* for tandem_board_ghost(), or 0 if it has none */
} tandem_score;

typedef struct tandem_region {
    size_t size;
    const char *name;
    const char *address; /* for tandem_connect() */
    tandem_seconds ping;
    tandem_status status; /* an error if it did not answer */
} tandem_region;

/* What an event's type does not name is zero, and text is then "". Skip types that you do not know. */
typedef struct tandem_event {
    size_t size;
    int32_t type;
    tandem_status status;
    const char *detail; /* a sentence about the status */
    const char *limit;  /* the name of the limit that was passed */
    tandem_request request;
    tandem_handle handle;
    tandem_id peer;
    tandem_id player;
    tandem_id object;
    const char *name;
    tandem_value value;
    int64_t number;
    tandem_seconds time;
    bool catching_up; /* it was so before this peer joined, or is that join itself */
    bool to_host;
    bool kicked;
    bool crashed;
    bool improved;
    int32_t rank;
    int32_t total;
    uint64_t next;
    const tandem_listing *const *rooms;
    size_t rooms_count;
    const tandem_save_info *const *saves;
    size_t saves_count;
    const tandem_score *const *scores;
    size_t scores_count;
    const tandem_region *const *regions;
    size_t regions_count;
    const double *body;
    size_t body_count;
    const double *input;
    size_t input_count;
} tandem_event;

/* Sends what is queued and gives the next event, or TANDEM_NONE when this frame has no more. */
tandem_status tandem_poll(tandem_client client, tandem_event *event);

/* ---- The lobby ---- */

/* Tests a listed property: it equals `equal`, or if that is no value, is from `least` to `most`. */
typedef struct tandem_condition {
    const char *key;
    tandem_value equal;
    double least;
    double most;
} tandem_condition;

/* What a room does while it has no headless host. */
enum tandem_host_losses { TANDEM_APPOINT_PLAYER = 0, TANDEM_WAIT_FOR_HOST = 1, TANDEM_CLOSE_ROOM = 2 };

typedef struct tandem_room_options {
    size_t size;
    const char *const *players; /* names, for couch play; all get a seat or none does. None is one player. */
    size_t players_count;
    bool spectator; /* enter with no player */
    bool headless;  /* the same, to be the host; it needs the host key */
    const char *password;
    const tandem_condition *filter; /* which rooms a quick join picks */
    size_t filter_count;
    /* The rest count only if the room is created. */
    const char *load;   /* a slot to start from */
    tandem_value saved; /* or the bytes of an exported save */
    int32_t max_players; /* 8 */
    bool hidden;         /* from lists and quick joins */
    bool anyone_writes;  /* the room's properties, and not only the host */
    const tandem_property *with; /* its first properties */
    size_t with_count;
    int32_t send_rate; /* of streams, in a second: 20 */
    bool no_beat;      /* streams are passed on at once, for more packets */
    tandem_seconds grace;  /* how long an absent peer's seat is held: 30 */
    tandem_seconds linger; /* how long the room outlives its last peer */
    int32_t host_loss;
    bool record;
    bool direct_paths; /* peers that agree may send streams and unreliable messages straight to each other */
} tandem_room_options;

/* A client is in one room at a time. tandem_join() takes a name or a join code; a room created
 * with the name "" is named by its code; a quick join enters the fullest open room or makes one.
 * On success TANDEM_EVENT_JOINED comes just before the request's TANDEM_EVENT_DONE. */
tandem_status tandem_join(tandem_client client, const char *room, TANDEM_OPTIONAL const tandem_room_options *options,
                          TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_create(tandem_client client, const char *room, TANDEM_OPTIONAL const tandem_room_options *options,
                            TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_join_or_create(tandem_client client, const char *room,
                                    TANDEM_OPTIONAL const tandem_room_options *options,
                                    TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_quick_join(tandem_client client, TANDEM_OPTIONAL const tandem_room_options *options,
                                TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_leave(tandem_client client, TANDEM_OPTIONAL tandem_request *request);

typedef struct tandem_list_options {
    size_t size;
    const tandem_condition *filter;
    size_t filter_count;
    bool joinable;     /* leaves out rooms that are full or closed */
    int32_t page_size; /* the server's limit */
    uint64_t after;    /* the `next` of the page before */
} tandem_list_options;

/* Asks for a page of the room list. Results: rooms, and next unless it is the last. */
tandem_status tandem_list(tandem_client client, TANDEM_OPTIONAL const tandem_list_options *options,
                          TANDEM_OPTIONAL tandem_request *request);

typedef tandem_handle tandem_watch;

/* Gives TANDEM_EVENT_ROOMS with a page, and again whenever it changes, until the watch is closed. */
tandem_status tandem_watch_list(tandem_client client, TANDEM_OPTIONAL const tandem_list_options *options,
                                tandem_watch *watch);
tandem_status tandem_watch_close(tandem_watch watch);

/* Measures the ping to each region. Results: regions, the best first. */
tandem_status tandem_regions(tandem_client client, TANDEM_OPTIONAL tandem_request *request);

/* ---- Reading the room ----
 *
 * These show what the server has confirmed. They give TANDEM_NOT_IN_ROOM outside a room, and
 * TANDEM_NONE for a thing that is not there. A holder is a player, an object or TANDEM_ROOM. */

enum { TANDEM_ROOM = 0 };

typedef struct tandem_room_info {
    size_t size;
    const char *name;
    const char *code; /* short, for friends to join by */
    bool created;     /* by this peer's join */
    tandem_id self;   /* this peer */
    tandem_id me;     /* its first player; a spectator has none */
    tandem_id host;
    bool is_host;
    int32_t round;
    int32_t max_players;
    bool hidden;
    bool closed;
    bool has_password;
} tandem_room_info;

typedef struct tandem_peer_info {
    size_t size;
    const char *name;
    const char *account;
    bool away;
    bool headless;
    const tandem_id *players;
    size_t players_count;
    bool direct; /* streams and unreliable messages now go straight to this peer */
    tandem_seconds direct_round_trip;
} tandem_peer_info;

typedef struct tandem_player_info {
    size_t size;
    const char *name;
    tandem_id peer;
    bool mine;
} tandem_player_info;

typedef struct tandem_object_info {
    size_t size;
    const char *kind;
    const char *key; /* of a placed object */
    const char *zone;
    tandem_id owner; /* the peer that may write it */
    bool mine;
    bool for_host;
    bool locked;
    bool in_sight; /* this peer watches its zone */
    tandem_value stream;
    tandem_seconds stream_time; /* the room time at which that was written */
} tandem_object_info;

typedef struct tandem_ids {
    const tandem_id *items;
    size_t items_count;
} tandem_ids;

typedef struct tandem_properties {
    const tandem_property *items;
    size_t items_count;
} tandem_properties;

tandem_status tandem_get_room(tandem_client client, tandem_room_info *info);
tandem_status tandem_get_peer(tandem_client client, tandem_id peer, tandem_peer_info *info);
tandem_status tandem_get_player(tandem_client client, tandem_id player, tandem_player_info *info);
tandem_status tandem_get_object(tandem_client client, tandem_id object, tandem_object_info *info);

/* The oldest first. */
tandem_status tandem_get_peers(tandem_client client, tandem_ids *peers);
tandem_status tandem_get_players(tandem_client client, tandem_ids *players);
tandem_status tandem_get_objects(tandem_client client, tandem_ids *objects);

/* The object that was spawned with a key; 0 if it has been despawned since. */
tandem_status tandem_get_placed(tandem_client client, const char *key, tandem_id *object);

tandem_status tandem_get(tandem_client client, tandem_id holder, const char *key, tandem_value *value);
tandem_status tandem_get_properties(tandem_client client, tandem_id holder, tandem_properties *properties);

/* Who has a key; and every claimed key, with its player's id as the value. */
tandem_status tandem_get_claimant(tandem_client client, const char *key, tandem_id *player);
tandem_status tandem_get_claims(tandem_client client, tandem_properties *claims);

/* Room time, which all peers agree on to a few milliseconds. It never runs backwards. */
tandem_status tandem_get_time(tandem_client client, tandem_seconds *time);

/* ---- Changing the room ----
 *
 * Requests apply in the order made. When one is done, the room already shows its change. A
 * function names the flags that it takes, and refuses the others. */

enum tandem_flags {
    TANDEM_PER_ROUND = 1, /* cleared when the round ends, and refused if it arrives after that */
    TANDEM_LISTED = 2,    /* a room's property that the lobby shows */
    TANDEM_SHARED = 4,    /* a counter to which every peer may add */
    TANDEM_HELD = 8,      /* a claim that ends when its player leaves */
    TANDEM_UNRELIABLE = 16
};

/* Between begin and commit, this section's requests and the match's are gathered, and then take
 * effect together or not at all. Streams and unreliable messages are no part of that. Updates do
 * not nest, and tandem_poll() fails while one is open. Cancelled requests are done with an error. */
tandem_status tandem_update_begin(tandem_client client);
tandem_status tandem_update_commit(tandem_client client, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_update_cancel(tandem_client client);

/* The host writes the room's properties, a player's peer or the host a player's, and the owner an
 * object's. Flags: TANDEM_PER_ROUND, TANDEM_LISTED. */
tandem_status tandem_set(tandem_client client, tandem_id holder, const char *key, tandem_value value, uint32_t flags,
                         TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_delete(tandem_client client, tandem_id holder, const char *key,
                            TANDEM_OPTIONAL tandem_request *request);

/* Fails with TANDEM_CONFLICT unless the property has this value at the server; tandem_null()
 * also matches one that is not set. In an update, it is a condition of the rest. */
tandem_status tandem_expect(tandem_client client, tandem_id holder, const char *key, tandem_value value,
                            TANDEM_OPTIONAL tandem_request *request);

/* Adds to a counter at the server, or fails with TANDEM_OUT_OF_RANGE. The first addition fixes its
 * bounds. Flags: TANDEM_PER_ROUND, TANDEM_LISTED, TANDEM_SHARED. Result: the sum as number. */
tandem_status tandem_add(tandem_client client, tandem_id holder, const char *key, int64_t amount, int64_t least,
                         int64_t most, uint32_t flags, TANDEM_OPTIONAL tandem_request *request);

/* Exactly one claim of a key succeeds, and the rest get TANDEM_TAKEN. Player 0 is this peer's
 * first. Flags: TANDEM_PER_ROUND, TANDEM_HELD. */
tandem_status tandem_claim(tandem_client client, tandem_id player, const char *key, uint32_t flags,
                           TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_release(tandem_client client, const char *key, TANDEM_OPTIONAL tandem_request *request);

/* Seat one more player on this peer (result: player), or give a seat up. */
tandem_status tandem_add_player(tandem_client client, const char *name, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_remove_player(tandem_client client, tandem_id player, TANDEM_OPTIONAL tandem_request *request);

enum tandem_audiences {
    TANDEM_TO_OTHERS = 0,
    TANDEM_TO_ALL = 1,
    TANDEM_TO_HOST = 2,  /* if reliable, it takes effect once, whoever is host by then */
    TANDEM_TO_OWNER = 3, /* of the object that it is about */
    TANDEM_TO_PEERS = 4,
    TANDEM_TO_ZONE = 5
};

typedef struct tandem_send_options {
    size_t size;
    int32_t to;
    const tandem_id *peers;
    size_t peers_count;
    const char *zone;
    tandem_id object; /* makes it an RPC about that object */
    uint32_t flags;   /* TANDEM_PER_ROUND, TANDEM_UNRELIABLE */
} tandem_send_options;

/* Sends a message, by default reliably to the others. An unreliable one is no request: the
 * status says all, and `request` is 0. */
tandem_status tandem_send(tandem_client client, const char *name, tandem_value value,
                          TANDEM_OPTIONAL const tandem_send_options *options, TANDEM_OPTIONAL tandem_request *request);

typedef struct tandem_spawn_options {
    size_t size;
    const tandem_property *with; /* its first properties */
    size_t with_count;
    tandem_value stream; /* its stream's first value */
    const char *key;     /* placed in a level: made once, for the host, however many peers spawn it */
    const char *zone;    /* its stream goes only to peers who watch this */
    bool for_host;       /* it follows whoever is host */
    bool keep;           /* it passes to the host when its owner leaves */
    bool locked;         /* others cannot take it */
    bool per_round;
} tandem_spawn_options;

/* Result: object, which is 0 for a key whose object has been despawned. */
tandem_status tandem_spawn(tandem_client client, const char *kind, TANDEM_OPTIONAL const tandem_spawn_options *options,
                           TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_despawn(tandem_client client, tandem_id object, TANDEM_OPTIONAL tandem_request *request);

/* Of peers that take an object at once, one succeeds. Giving to peer 0 gives to the host's role. */
tandem_status tandem_take(tandem_client client, tandem_id object, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_give(tandem_client client, tandem_id object, tandem_id peer,
                          TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_set_locked(tandem_client client, tandem_id object, bool locked,
                                TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_set_zone(tandem_client client, tandem_id object, const char *zone,
                              TANDEM_OPTIONAL tandem_request *request);

/* Writes the stream of an object of this peer's, every frame if you like. Old values are skipped,
 * and the last one always arrives. */
tandem_status tandem_set_stream(tandem_client client, tandem_id object, tandem_value value);

/* Limit the streams that this peer gets to these zones, and objects in none; or undo that. */
tandem_status tandem_watch_zones(tandem_client client, const char *const *zones, size_t zones_count,
                                 TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_watch_all_zones(tandem_client client, TANDEM_OPTIONAL tandem_request *request);

/* Only the host can do these. The next round's result is its number. An empty password is none. */
tandem_status tandem_next_round(tandem_client client, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_kick(tandem_client client, tandem_id peer, const char *reason,
                          TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_hand_over(tandem_client client, tandem_id peer, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_set_max_players(tandem_client client, int32_t players, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_set_hidden(tandem_client client, bool hidden, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_set_closed(tandem_client client, bool closed, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_set_password(tandem_client client, const char *password, TANDEM_OPTIONAL tandem_request *request);

/* The host stores the room in a slot of its creator's, or gets it as a file (result: value). */
tandem_status tandem_save(tandem_client client, const char *slot, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_export(tandem_client client, TANDEM_OPTIONAL tandem_request *request);

/* ---- Saves and scores, which need no room ---- */

/* Results: saves, the newest first; the file as value; none. */
tandem_status tandem_saves(tandem_client client, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_export_save(tandem_client client, const char *slot, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_delete_save(tandem_client client, const char *slot, TANDEM_OPTIONAL tandem_request *request);

typedef struct tandem_board {
    size_t size;
    const char *name;
    bool lower_wins;
    tandem_id player; /* who asks, for a guest on the couch; by default the client's account */
} tandem_board;

/* Offers a score, with a ghost's bytes or none. Results: the best as scores[0], improved, rank, total. */
tandem_status tandem_board_submit(tandem_client client, const tandem_board *board, double value, const void *ghost,
                                  size_t size, TANDEM_OPTIONAL tandem_request *request);

/* Read `count` scores (0 is the server's limit) from the top, or around the asker's.
 * Results: scores, total, and the asker's rank or 0. */
tandem_status tandem_board_top(tandem_client client, const tandem_board *board, int32_t offset, int32_t count,
                               TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_board_around(tandem_client client, const tandem_board *board, int32_t count,
                                  TANDEM_OPTIONAL tandem_request *request);

/* Fetches one of the last 4,096 ghosts that this client's scores have named. Result: value. */
tandem_status tandem_board_ghost(tandem_client client, uint64_t ghost, TANDEM_OPTIONAL tandem_request *request);

/* ---- Poses (docs/motion.md) ---- */

typedef struct tandem_vec3 {
    double x;
    double y;
    double z;
} tandem_vec3;

/* A unit quaternion. All zeros are no rotation. */
typedef struct tandem_quat {
    double x;
    double y;
    double z;
    double w;
} tandem_quat;

/* Fill in what your game has; the rest costs nothing. */
typedef struct tandem_pose {
    size_t size;
    tandem_vec3 position;
    tandem_quat rotation;
    tandem_vec3 velocity; /* worked out from the positions if zero */
    int32_t animation;    /* 0 to 65,535 */
    tandem_seconds animation_time;
    double animation_speed;
    bool teleport;         /* for one frame: nobody blends across the gap */
    tandem_id carrier;     /* the object that this one rides on */
    const double *numbers; /* up to four of your own, which are blended */
    size_t numbers_count;
    const void *data; /* up to 255 bytes of your own, which are not */
    size_t data_count;
    tandem_seconds time; /* in a pose that you are given, the moment that it stands for */
} tandem_pose;

typedef struct tandem_track_options {
    size_t size;
    bool predict;         /* show the present, by dead reckoning, and not a moment ago */
    tandem_seconds delay; /* fixes that moment; by default it follows the link */
    double precision;     /* of positions: 0.001 */
    double top_speed;     /* beyond which no acceleration is assumed */
    tandem_seconds limit; /* how long an object moves on with no news: 0.8 */
    tandem_seconds fade;  /* of a correction: 0.03 */
    double tolerance;     /* send only when the others would be off by more than this */
    tandem_seconds tick;  /* of a game that sets a pose after each fixed step */
} tandem_track_options;

typedef tandem_handle tandem_tracker;

/* Sends and shows the poses of one kind of object in the present room, on their streams. */
tandem_status tandem_track(tandem_client client, const char *kind, TANDEM_OPTIONAL const tandem_track_options *options,
                           tandem_tracker *tracker);
tandem_status tandem_tracker_close(tandem_tracker tracker);

/* Gives the pose of an object of this peer's. Call it in every frame, moving or not. */
tandem_status tandem_tracker_set(tandem_tracker tracker, tandem_id object, const tandem_pose *pose);

/* The pose to draw as of the last poll, or TANDEM_NONE; and the objects that have one. */
tandem_status tandem_tracker_get(tandem_tracker tracker, tandem_id object, tandem_pose *pose);
tandem_status tandem_tracker_get_objects(tandem_tracker tracker, tandem_ids *objects);

/* On an object's message, property change or despawn, asks for a TANDEM_EVENT_IN_STEP with your
 * number when the drawn object reaches the moment at which that was sent. */
tandem_status tandem_tracker_in_step(tandem_tracker tracker, tandem_id object, int64_t number);

/* ---- Input sync (docs/input-sync.md) ----
 *
 * Owners send only changes of input, and every peer runs your physics. A body and an input are
 * each up to TANDEM_MAX_FIELDS numbers. Whenever a body has to move on by one tick, a poll gives
 * TANDEM_EVENT_STEP: copy its `body`, move the copy by its `input`, and hand that to
 * tandem_inputs_stepped(). A tick may be run again, so a step must change nothing else, and the
 * other tandem_inputs functions fail during one. */

enum { TANDEM_MAX_FIELDS = 64 };

enum tandem_field_types { TANDEM_FIELD_FLOAT = 0, TANDEM_FIELD_INTEGER = 1, TANDEM_FIELD_BOOL = 2 };

/* The part of the drawn pose that a body's field is. */
enum tandem_field_roles {
    TANDEM_ROLE_NONE = 0,
    TANDEM_ROLE_X = 1,
    TANDEM_ROLE_Y = 2,
    TANDEM_ROLE_Z = 3,
    TANDEM_ROLE_VELOCITY_X = 4,
    TANDEM_ROLE_VELOCITY_Y = 5,
    TANDEM_ROLE_VELOCITY_Z = 6,
    TANDEM_ROLE_ROTATION_X = 7,
    TANDEM_ROLE_ROTATION_Y = 8,
    TANDEM_ROLE_ROTATION_Z = 9,
    TANDEM_ROLE_ROTATION_W = 10,
    TANDEM_ROLE_ANGLE = 11, /* a 2D game's rotation, in radians */
    TANDEM_ROLE_ANIMATION = 12,
    TANDEM_ROLE_TELEPORT = 13 /* not zero if the last step was one */
};

typedef struct tandem_field {
    int32_t type;
    int32_t role;
    double step;  /* a float's precision: 0.001 */
    double least; /* the limits count unless both are zero */
    double most;
} tandem_field;

/* Every peer needs the same fields in the same order, and the same tick. */
typedef struct tandem_rules {
    size_t size;
    const tandem_field *body;
    size_t body_count;
    const tandem_field *input;
    size_t input_count;
    tandem_seconds tick;      /* a sixtieth */
    tandem_seconds heartbeat; /* how often a moving body is sent while its input stays: 1 */
    tandem_seconds delay;     /* how far in the past others show it; by default it follows the link */
    tandem_seconds fade;      /* of a correction: 0.2 */
} tandem_rules;

typedef struct tandem_numbers {
    const double *items;
    size_t items_count;
} tandem_numbers;

typedef tandem_handle tandem_inputs;

tandem_status tandem_sync_inputs(tandem_client client, const char *kind, const tandem_rules *rules,
                                 tandem_inputs *inputs);
tandem_status tandem_inputs_close(tandem_inputs inputs);
tandem_status tandem_inputs_stepped(tandem_inputs inputs, const double *body, size_t body_count);

/* For an object of this peer's: give this frame's input, just before polling; replace its body, as
 * for a knock-back; or start it anew, so that everybody cuts to it. The next poll does the work,
 * and a failure then is a TANDEM_EVENT_REFUSED. */
tandem_status tandem_inputs_set(tandem_inputs inputs, tandem_id object, const double *input, size_t input_count);
tandem_status tandem_inputs_set_body(tandem_inputs inputs, tandem_id object, const double *body, size_t body_count);
tandem_status tandem_inputs_teleport(tandem_inputs inputs, tandem_id object, const double *body, size_t body_count);

/* In place of tandem_inputs_set(), for an engine that keeps the fixed tick: asks for exactly one step. */
tandem_status tandem_inputs_step(tandem_inputs inputs, tandem_id object, const double *input, size_t input_count);

/* The pose to draw and the body as shown, or TANDEM_NONE. The last is as for a tracker. */
tandem_status tandem_inputs_get(tandem_inputs inputs, tandem_id object, tandem_pose *pose);
tandem_status tandem_inputs_get_body(tandem_inputs inputs, tandem_id object, tandem_numbers *body);
tandem_status tandem_inputs_in_step(tandem_inputs inputs, tandem_id object, int64_t number);

/* ---- Ghosts (docs/ghosts.md) ----
 *
 * A ghost is a recorded run. It needs no client, and what it lends is valid until it is next used. */

typedef tandem_handle tandem_ghost;

/* Start an empty ghost to record into (precision 0 is 0.001), or read one, which takes no frames. */
tandem_status tandem_ghost_new(const char *label, double precision, tandem_ghost *ghost);
tandem_status tandem_ghost_parse(const void *data, size_t size, tandem_ghost *ghost);
tandem_status tandem_ghost_load(const char *path, tandem_ghost *ghost);
tandem_status tandem_ghost_close(tandem_ghost ghost);

/* Records a frame, at a time on any clock that never goes back. */
tandem_status tandem_ghost_add(tandem_ghost ghost, tandem_seconds now, const tandem_pose *pose);

typedef struct tandem_ghost_info {
    size_t size;
    const char *label;
    tandem_seconds duration;
} tandem_ghost_info;

/* These give TANDEM_NONE while there is no frame. Times count from the first. */
tandem_status tandem_ghost_at(tandem_ghost ghost, tandem_seconds time, tandem_pose *pose);
tandem_status tandem_ghost_teleported(tandem_ghost ghost, tandem_seconds from, tandem_seconds to, bool *teleported);
tandem_status tandem_ghost_get_info(tandem_ghost ghost, tandem_ghost_info *info);
tandem_status tandem_ghost_get_bytes(tandem_ghost ghost, tandem_value *bytes);
tandem_status tandem_ghost_save(tandem_ghost ghost, const char *path);

/* ---- Matches (docs/match.md) ---- */

/* One phase of a round. */
typedef struct tandem_step {
    size_t size;
    const char *phase;
    tandem_seconds limit;    /* 0 is no deadline */
    bool until_ready;        /* it ends once every player is ready */
    bool scored;             /* it takes results */
    bool until_reported;     /* it ends once every player has one */
    bool late_joiners_watch; /* those who join during it take no part */
} tandem_step;

/* The first host's options count for everybody. */
typedef struct tandem_match_options {
    size_t size;
    const tandem_step *const *round; /* by default "loading", "countdown", "playing" and "results" */
    size_t round_count;
    int32_t rounds; /* before the "lobby" comes back; 0 is no end */
    const char *const *levels;
    size_t levels_count;
    int32_t min_players;
    tandem_seconds lobby_limit; /* how long it waits for the rest once that many are ready: 30 */
    int32_t teams;
    bool lower_wins;
    bool keep_last;        /* a player's last result, and not the best */
    const int32_t *points; /* for each rank: 10, 8, 6, 5, 4, 3, 2, 1 */
    size_t points_count;
} tandem_match_options;

typedef struct tandem_match_state {
    size_t size;
    const char *phase;
    const char *level;
    int32_t round;
    tandem_seconds started; /* room time */
    tandem_seconds deadline;
    tandem_seconds remaining;
} tandem_match_state;

/* A line of the scoreboard. A team's has no player. */
typedef struct tandem_standing {
    size_t size;
    tandem_id player;
    int32_t team;
    int32_t rank; /* in this round, or 0 with no result */
    double result;
    int32_t gained;
    int32_t overall; /* the rank by points */
    int32_t points;
    bool ready;
    bool takes_part;
    bool can_report;
} tandem_standing;

typedef struct tandem_standings {
    const tandem_standing *const *items;
    size_t items_count;
} tandem_standings;

typedef tandem_handle tandem_match;

/* Joins the room's match, or starts one. Every peer does so once in each room. Polls then move it
 * on, and give TANDEM_EVENT_PHASE for the present phase and each new one. Its handle is closed
 * when the client joins another room or is closed. */
tandem_status tandem_match_new(tandem_client client, TANDEM_OPTIONAL const tandem_match_options *options,
                               tandem_match *match);

tandem_status tandem_match_get_state(tandem_match match, tandem_match_state *state);
tandem_status tandem_match_get_standings(tandem_match match, bool of_teams, tandem_standings *standings);

/* For being ready, player 0 is all of this peer's; for the other two it is its first. */
tandem_status tandem_match_set_ready(tandem_match match, tandem_id player, bool ready,
                                     TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_match_report(tandem_match match, tandem_id player, double score,
                                  TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_match_set_team(tandem_match match, tandem_id player, int32_t team,
                                    TANDEM_OPTIONAL tandem_request *request);

/* The host ends the phase, goes to another, or starts the next round on a level. */
tandem_status tandem_match_next(tandem_match match, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_match_jump(tandem_match match, const char *phase, TANDEM_OPTIONAL tandem_request *request);
tandem_status tandem_match_start_round(tandem_match match, const char *level, TANDEM_OPTIONAL tandem_request *request);

/* ---- The embedded server ----
 *
 * For offline play, a LAN and tests. Its saves and scores end with it. */

typedef tandem_handle tandem_server;

typedef struct tandem_server_options {
    size_t size;
    const char *listen; /* host:port, where port 0 picks one; by default only this process can connect */
    const char *data;   /* a folder for its key, which is otherwise new each time */
    const char *public_address;
    int32_t loops; /* the cores that run rooms: all */
    /* With a name, finders on this network list it, and `listen` is by default a free port on every address. */
    const char *lan_name;
    const char *lan_app; /* without one, every app finds it, as having the finder's own version */
    const char *lan_version;
    int32_t lan_port; /* where finders ask: 27770 */
} tandem_server_options;

tandem_status tandem_server_start(TANDEM_OPTIONAL const tandem_server_options *options, tandem_server *server);

/* Its host:port#KEY, or TANDEM_NONE if it does not listen. */
tandem_status tandem_server_address(tandem_server server, char *buffer, size_t capacity,
                                    TANDEM_OPTIONAL size_t *length);

/* Connects a client with no socket. */
tandem_status tandem_server_connect(tandem_server server, TANDEM_OPTIONAL const tandem_options *options,
                                    tandem_client *client);

/* Its clients get TANDEM_EVENT_DISCONNECTED, and have to be closed too. */
tandem_status tandem_server_close(tandem_server server);

/* ---- Finding servers on a LAN (docs/lan.md) ----
 *
 * A finder asks in the background, and needs no client. */

typedef tandem_handle tandem_finder;

typedef struct tandem_finder_options {
    size_t size;
    const char *app; /* "demo" by default; other apps' servers are not listed */
    const char *version;
    int32_t port;             /* the servers' lan_port: 27770 */
    const char *const *hosts; /* IP addresses to ask in place of the whole network, as on a VPN */
    size_t hosts_count;
} tandem_finder_options;

typedef struct tandem_found {
    size_t size;
    const char *name;    /* a stranger's text: one line of at most 64 characters */
    const char *address; /* host:port#KEY, for tandem_connect() */
    const char *app;
    const char *version;
    bool other_version; /* so it cannot be joined */
    int32_t rooms;      /* the listed ones, and their players */
    int32_t players;
    tandem_seconds ping;
} tandem_found;

tandem_status tandem_finder_start(TANDEM_OPTIONAL const tandem_finder_options *options, tandem_finder *finder);

/* Brings the list up to date, without waiting. It is in the order found, and changes only here. */
tandem_status tandem_finder_poll(tandem_finder finder, size_t *count);

/* TANDEM_NONE past the list's end. The texts are valid until the finder is polled or closed. */
tandem_status tandem_finder_get(tandem_finder finder, size_t index, tandem_found *found);

/* TANDEM_UNREACHABLE, with the cause, while queries cannot leave this machine. It keeps trying. */
tandem_status tandem_finder_state(tandem_finder finder);

tandem_status tandem_finder_close(tandem_finder finder);

/* ---- Numbers and strings only ----
 *
 * For GameMaker and the like. Handles and ids are the same numbers as above. A function gives a
 * handle, a request, what was asked for, or else 1; and 0 or "" unless tandem_flat_status() is then
 * TANDEM_OK. Text is valid until this thread's next flat call that gives text. */

double tandem_flat_status(void);

/* Calls any function above that takes no buffer of bytes, named without "tandem_". The arguments
 * are a JSON list, without the results and counts: structs are objects, values are themselves,
 * bytes are base64, and those left out at the end are zero. It gives the result as JSON.
 *     tandem_flat_call("spawn", "[1, \"dog\", {\"keep\": true}]") */
const char *tandem_flat_call(const char *function, const char *arguments);

double tandem_flat_connect(const char *address, const char *app, const char *name);
double tandem_flat_close(double client);
double tandem_flat_join_or_create(double client, const char *room);

/* The next event's type, or 0; and a field of that event, such as "peer" or "value". As text, a
 * field that is none comes as JSON, and "" is the whole event. */
double tandem_flat_poll(double client);
double tandem_flat_event_number(double client, const char *field);
const char *tandem_flat_event_text(double client, const char *field);

double tandem_flat_set_number(double client, double holder, const char *key, double number);
double tandem_flat_set_text(double client, double holder, const char *key, const char *text);
double tandem_flat_get_number(double client, double holder, const char *key);
const char *tandem_flat_get_text(double client, double holder, const char *key);
double tandem_flat_send_text(double client, double to, const char *name, const char *text);
double tandem_flat_spawn(double client, const char *kind);

/* A 2D game's poses. The angle is in radians, and a part is "x", "y" or "angle". */
double tandem_flat_track(double client, const char *kind, double predict);
double tandem_flat_set_pose(double tracker, double object, double x, double y, double angle);
double tandem_flat_get_pose(double tracker, double object, const char *part);

/* 1 if the peer is on a direct path. Ask for them with tandem_flat_call():
 *     "connect", ["host:7777", {"direct_paths": true}]    "quick_join", [1, {"direct_paths": true}] */
double tandem_flat_is_direct(double client, double peer);

/* LAN play, with no version. A poll gives the count, and a field is one of tandem_found's. The rest,
 * such as "server_connect" and "finder_close", is for tandem_flat_call(). */
double tandem_flat_host_lan(const char *app, const char *name);
double tandem_flat_finder_start(const char *app);
double tandem_flat_finder_poll(double finder);
double tandem_flat_found_number(double finder, double index, const char *field);
const char *tandem_flat_found_text(double finder, double index, const char *field);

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
