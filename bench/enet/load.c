// Loads the ENet relay: load 127.0.0.1:PORT --clients 400 --room-size 8 --rate 20 --size 32 --duration 10s
//
// An update is a Stamp padded with zeros to --size. A packet holds one or more updates.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#include "program.h"
#include "tally.h"

#define FRAME_RATE 60
#define CONNECTS_AT_ONCE 100
#define CONNECT_TIMEOUT (30 * SECOND)
#define WARM_UP (1 * SECOND)
#define DRAIN (500 * MILLISECOND)

typedef struct {
    int64_t written_at;
    uint64_t sender;
} Stamp;

typedef struct {
    ENetHost *host;
    ENetPeer *server;
    Stamp newest;
    int send_credit; // Grows by the rate each frame; a send costs FRAME_RATE.
} Client;

typedef struct {
    Client *clients;
    size_t client_count, room_size, update_size;
    int rate;
    int epoll;
    Tally tally;

    // The clients take turns, evenly spaced over a frame, which gives each a phase of its own.
    size_t *turn_order;
    int64_t first_turn_at, turns_taken;
} Load;

static void receive(Load *load, const Client *client, const ENetPacket *packet) {
    int64_t now = now_ns();
    for (size_t at = 0; at + load->update_size <= packet->dataLength; at += load->update_size) {
        Stamp stamp;
        memcpy(&stamp, packet->data + at, sizeof stamp);
        if (stamp.sender != client->newest.sender) tally_arrived(&load->tally, stamp.written_at, now);
    }
}

static void service(Load *load, Client *client) {
    ENetEvent event;
    for (int got = enet_host_service(client->host, &event, 0); got > 0;
         got = enet_host_check_events(client->host, &event)) {
        if (event.type == ENET_EVENT_TYPE_DISCONNECT) fail("the server dropped a client");
        if (event.type == ENET_EVENT_TYPE_CONNECT) tune_peer(event.peer);
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            receive(load, client, event.packet);
            enet_packet_destroy(event.packet);
        }
    }
}

static void service_readable(Load *load) {
    struct epoll_event ready[64];
    int count = epoll_wait(load->epoll, ready, sizeof ready / sizeof ready[0], 1);
    for (int i = 0; i < count; i++) service(load, ready[i].data.ptr);
}

static void open_client(Load *load, size_t index, const ENetAddress *server) {
    Client *client = &load->clients[index];
    ENetAddress local = {.host = server->host, .port = ENET_PORT_ANY};
    client->host = enet_host_create(&local, 1, 1, 0, 0);
    if (client->host == NULL) fail("cannot open socket %zu: raise the limit on open files (ulimit -n)", index + 1);
    client->server = enet_host_connect(client->host, server, 1, index / load->room_size);
    if (client->server == NULL) fail("out of memory");
    client->newest.sender = index;
    client->send_credit = rand() % FRAME_RATE;
    struct epoll_event interest = {.events = EPOLLIN, .data.ptr = client};
    if (epoll_ctl(load->epoll, EPOLL_CTL_ADD, client->host->socket, &interest) != 0) fail("cannot watch a socket");
}

static void connect_clients(Load *load, const ENetAddress *server) {
    int64_t deadline = now_ns() + CONNECT_TIMEOUT;
    size_t opened = 0, connected = 0;
    while (connected < load->client_count) {
        if (now_ns() > deadline) fail("only %zu of %zu clients connected", connected, load->client_count);
        while (opened < load->client_count && opened - connected < CONNECTS_AT_ONCE) open_client(load, opened++, server);
        for (size_t i = connected; i < opened; i++) service(load, &load->clients[i]);
        while (connected < opened && load->clients[connected].server->state == ENET_PEER_STATE_CONNECTED) connected++;
        service_readable(load);
    }
}

// Shuffled, so that the phases within a room are unrelated.
static size_t *shuffled_indexes(size_t count) {
    size_t *indexes = allocate(count, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)rand() % (i + 1);
        indexes[i] = indexes[other];
        indexes[other] = i;
    }
    return indexes;
}

static void play_frame(Load *load, Client *client) {
    client->newest.written_at = now_ns();
    client->send_credit += load->rate;
    if (client->send_credit < FRAME_RATE) return;
    client->send_credit -= FRAME_RATE;

    ENetPacket *packet = enet_packet_create(NULL, load->update_size, 0);
    if (packet == NULL) fail("out of memory");
    memset(packet->data, 0, load->update_size);
    memcpy(packet->data, &client->newest, sizeof(Stamp));
    if (enet_peer_send(client->server, 0, packet) != 0) fail("a client cannot send");
    enet_host_flush(client->host);
    tally_sent(&load->tally, client->newest.written_at, load->room_size - 1);
}

static void play_until(Load *load, int64_t end) {
    int64_t count = (int64_t)load->client_count;
    for (int64_t now = now_ns(); now < end; now = now_ns()) {
        int64_t due = (int64_t)((double)(now - load->first_turn_at) / SECOND * FRAME_RATE * count);
        // At most a frame between reads, so that a late generator still receives.
        for (int64_t i = 0; i < count && load->turns_taken < due; i++)
            play_frame(load, &load->clients[load->turn_order[load->turns_taken++ % count]]);
        service_readable(load);
    }
}

static void raise_file_limit(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

int main(int argc, char **argv) {
    ENetAddress server = loopback_argument(argc, argv);
    int64_t duration = number_flag(argc, argv, "--duration", "s", 0.1, 3600) * SECOND;
    Load load = {
        .client_count = number_flag(argc, argv, "--clients", "", 2, ENET_PROTOCOL_MAXIMUM_PEER_ID),
        .room_size = number_flag(argc, argv, "--room-size", "", 2, ENET_PROTOCOL_MAXIMUM_PEER_ID),
        .rate = number_flag(argc, argv, "--rate", "", 1, FRAME_RATE),
        .update_size = number_flag(argc, argv, "--size", "", sizeof(Stamp), MAX_PAYLOAD),
        .epoll = epoll_create1(0),
    };
    if (load.client_count % load.room_size != 0) fail("--clients must be a multiple of --room-size");
    if (load.epoll < 0 || enet_initialize() != 0) fail("cannot start ENet");
    load.clients = allocate(load.client_count, sizeof(Client));
    load.turn_order = shuffled_indexes(load.client_count);
    raise_file_limit();
    connect_clients(&load, &server);

    load.first_turn_at = now_ns();
    load.tally = tally_between(load.first_turn_at + WARM_UP, load.first_turn_at + WARM_UP + duration);
    play_until(&load, load.tally.from);
    fputs("measuring\n", stderr);
    play_until(&load, load.tally.until);
    fputs("measured\n", stderr);
    play_until(&load, load.tally.until + DRAIN);

    for (size_t i = 0; i < load.client_count; i++) enet_peer_disconnect_now(load.clients[i].server, 0);
    tally_print_json(&load.tally);
    return EXIT_SUCCESS;
}
