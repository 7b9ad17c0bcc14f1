// A relay on ENet: server 127.0.0.1:PORT --clients 400 --room-size 8 --tick 50ms
//
// A client names its room in the connect data. With a tick of 0ms each update is forwarded at once.
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include "program.h"

#define MAX_ROOM_SIZE 128
#define SOCKET_BUFFER (8 << 20)

// What the kernel charges to a socket's buffer for one small datagram, with room to spare.
#define DATAGRAM_CHARGE 2048

typedef struct {
    ENetPeer *members[MAX_ROOM_SIZE];
    size_t member_count;
    size_t batch_length;
    uint8_t batch[MAX_PAYLOAD];
} Room;

typedef struct {
    ENetHost *host;
    Room *rooms;
    size_t room_count;
    size_t room_size;
    int64_t tick;
} Relay;

static void join(Relay *relay, ENetPeer *peer, uint32_t room_index) {
    if (room_index >= relay->room_count || relay->rooms[room_index].member_count == relay->room_size) {
        enet_peer_disconnect_now(peer, 0);
        return;
    }
    Room *room = &relay->rooms[room_index];
    room->members[room->member_count++] = peer;
    peer->data = room;
    tune_peer(peer);
}

static void leave(ENetPeer *peer) {
    Room *room = peer->data;
    if (room == NULL) return;
    peer->data = NULL;
    for (size_t i = 0; i < room->member_count; i++) {
        if (room->members[i] == peer) room->members[i] = room->members[--room->member_count];
    }
}

// Queues one packet by reference for the whole room. ENet frees it after the last send.
static void share(Room *room, ENetPacket *packet, const ENetPeer *except) {
    for (size_t i = 0; i < room->member_count; i++) {
        if (room->members[i] != except) enet_peer_send(room->members[i], 0, packet);
    }
    if (packet->referenceCount == 0) enet_packet_destroy(packet);
}

static void share_batch(Room *room) {
    if (room->batch_length == 0) return;
    ENetPacket *packet = enet_packet_create(room->batch, room->batch_length, 0);
    if (packet == NULL) fail("out of memory");
    share(room, packet, NULL);
    room->batch_length = 0;
}

static void add_to_batch(Room *room, const ENetPacket *update) {
    if (room->batch_length + update->dataLength > MAX_PAYLOAD) share_batch(room);
    memcpy(room->batch + room->batch_length, update->data, update->dataLength);
    room->batch_length += update->dataLength;
}

static void receive(Relay *relay, ENetPeer *sender, ENetPacket *update) {
    Room *room = sender->data;
    if (room != NULL && relay->tick == 0) {
        share(room, update, sender);
        return;
    }
    if (room != NULL && update->dataLength <= MAX_PAYLOAD) add_to_batch(room, update);
    enet_packet_destroy(update);
}

// Handles events until none comes within the timeout. ENet hands over all it has read before it
// sends, so updates that arrive together share datagrams; a flush for each would prevent that.
static void serve(Relay *relay, uint32_t timeout_ms) {
    ENetEvent event;
    while (enet_host_service(relay->host, &event, timeout_ms) > 0) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE) receive(relay, event.peer, event.packet);
        if (event.type == ENET_EVENT_TYPE_CONNECT) join(relay, event.peer, event.data);
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) leave(event.peer);
    }
}

// Once, unless the kernel granted a buffer too small for a whole tick's datagrams.
static int reads_per_tick(const ENetHost *host) {
    int granted;
    socklen_t length = sizeof granted;
    if (getsockopt(host->socket, SOL_SOCKET, SO_RCVBUF, &granted, &length) != 0) fail("cannot read the buffer size");
    return 1 + (int)(host->peerCount * DATAGRAM_CHARGE / (size_t)granted);
}

static void sleep_until(int64_t time) {
    struct timespec until = {.tv_sec = time / SECOND, .tv_nsec = time % SECOND};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

// Sleeps between ticks, as a game loop does: waking for each datagram would cost more and deliver no sooner.
static _Noreturn void serve_in_ticks(Relay *relay) {
    int reads = reads_per_tick(relay->host);
    for (int64_t start = now_ns();; start += relay->tick) {
        for (int read = 1; read <= reads; read++) {
            sleep_until(start + relay->tick * read / reads);
            serve(relay, 0);
        }
        for (size_t i = 0; i < relay->room_count; i++) share_batch(&relay->rooms[i]);
        enet_host_flush(relay->host);
    }
}

int main(int argc, char **argv) {
    ENetAddress address = loopback_argument(argc, argv);
    size_t clients = number_flag(argc, argv, "--clients", "", 2, ENET_PROTOCOL_MAXIMUM_PEER_ID);
    Relay relay = {
        .room_size = number_flag(argc, argv, "--room-size", "", 2, MAX_ROOM_SIZE),
        .tick = number_flag(argc, argv, "--tick", "ms", 0, 1000) * MILLISECOND,
    };
    relay.room_count = (clients + relay.room_size - 1) / relay.room_size;
    relay.rooms = allocate(relay.room_count, sizeof(Room));

    if (enet_initialize() != 0) fail("cannot start ENet");
    // ENet walks every peer slot whenever it sends, so there are no spare ones.
    relay.host = enet_host_create(&address, clients, 1, 0, 0);
    if (relay.host == NULL) fail("cannot listen on %s", argv[1]);
    enet_socket_set_option(relay.host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER);
    enet_socket_set_option(relay.host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER);
    fputs("listening\n", stderr);

    if (relay.tick > 0) serve_in_ticks(&relay);
    for (;;) serve(&relay, 100);
}
