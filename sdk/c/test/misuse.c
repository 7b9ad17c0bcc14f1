/* What only C can do wrong: pointers, sizes, text and threads. It must all end in errors. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "tandem.h"

#define EXPECT(status, call) expect(__LINE__, status, call)
#define ASSERT(truth) expect(__LINE__, 1, !!(truth))

static void expect(int line, int want, int got) {
    if (got == want) return;
    fprintf(stderr, "misuse.c:%d: got %d, want %d (%s)\n", line, got, want, tandem_last_error());
    exit(1);
}

static tandem_client join(tandem_server server) {
    tandem_client client;
    tandem_event event = {.size = sizeof event};
    EXPECT(TANDEM_OK, tandem_server_connect(server, NULL, &client));
    EXPECT(TANDEM_OK, tandem_join_or_create(client, "部屋", NULL, NULL));
    for (bool joined = false; !joined;) {
        EXPECT(TANDEM_OK, tandem_wait(client, 20));
        while (tandem_poll(client, &event) == TANDEM_OK) joined |= event.type == TANDEM_EVENT_JOINED;
    }
    return client;
}

static void bad_arguments(tandem_server server, tandem_client client) {
    tandem_client none = 7;
    EXPECT(TANDEM_BAD_REQUEST, tandem_connect(NULL, NULL, &none));
    ASSERT(none == 0 && strcmp(tandem_last_error(), "address is NULL") == 0);
    EXPECT(TANDEM_BAD_REQUEST, tandem_server_connect(server, NULL, NULL));
    EXPECT(TANDEM_BAD_REQUEST, tandem_poll(client, NULL));
    EXPECT(TANDEM_BAD_REQUEST, tandem_set(client, TANDEM_ROOM, "K\xfc" "che", tandem_null(), 0, NULL));
    EXPECT(TANDEM_BAD_VALUE, tandem_set(client, TANDEM_ROOM, "k", tandem_text("K\xfc" "che"), 0, NULL));
    EXPECT(TANDEM_BAD_VALUE, tandem_set(client, TANDEM_ROOM, "k", tandem_text(NULL), 0, NULL));
    EXPECT(TANDEM_BAD_REQUEST, tandem_set(client, TANDEM_ROOM, "k", tandem_bytes(NULL, 3), 0, NULL));
    EXPECT(TANDEM_TOO_LARGE, tandem_set(client, TANDEM_ROOM, "k", tandem_bytes("", (size_t)-1), 0, NULL));
    EXPECT(TANDEM_BAD_REQUEST, tandem_watch_zones(client, NULL, 2, NULL));
    EXPECT(TANDEM_BAD_REQUEST, tandem_wait(client, NAN));
    EXPECT(TANDEM_BAD_HANDLE, tandem_flush(0));
    EXPECT(TANDEM_BAD_HANDLE, tandem_flush(server));

    char json[6];
    size_t length;
    EXPECT(TANDEM_TOO_LARGE, tandem_value_to_json(tandem_text("four"), json, sizeof json, &length));
    ASSERT(length == 6 && !*json);
    EXPECT(TANDEM_TOO_LARGE, tandem_value_to_json(tandem_text("four"), NULL, 0, &length));
    EXPECT(TANDEM_OK, tandem_value_to_json(tandem_text("one"), json, sizeof json, NULL));
    ASSERT(strcmp(json, "\"one\"") == 0 && strcmp(tandem_status_name(TANDEM_ROOM_FULL), "room_full") == 0);
}

static void structs_of_other_versions(tandem_server server, tandem_client client) {
    tandem_room_info unsized = {0}, older = {.size = offsetof(tandem_room_info, code), .round = 77};
    EXPECT(TANDEM_BAD_REQUEST, tandem_get_room(client, &unsized));
    EXPECT(TANDEM_OK, tandem_get_room(client, &older));
    ASSERT(strcmp(older.name, "部屋") == 0 && !older.code && older.round == 77);

    tandem_client other;
    struct { tandem_options known; int64_t added; } newer = {.known.size = sizeof newer, .added = 1};
    EXPECT(TANDEM_BAD_REQUEST, tandem_server_connect(server, &newer.known, &other));
    newer.added = 0;
    EXPECT(TANDEM_OK, tandem_server_connect(server, &newer.known, &other));
    EXPECT(TANDEM_OK, tandem_close(other));
}

/* Uses a client until another thread closes it. */
static void *hammer(void *handle) {
    tandem_event event = {.size = sizeof event};
    for (tandem_status status = TANDEM_OK; status != TANDEM_BAD_HANDLE;) {
        tandem_set(*(tandem_client *)handle, TANDEM_ROOM, "k", tandem_integer(1), 0, NULL);
        status = tandem_poll(*(tandem_client *)handle, &event);
        ASSERT(status <= TANDEM_BUSY);
    }
    return NULL;
}

static void many_threads(tandem_client client) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) ASSERT(pthread_create(&threads[i], NULL, hammer, &client) == 0);
    for (int overlaps = 0; overlaps < 1000;) overlaps += tandem_flush(client) == TANDEM_BUSY;
    while (tandem_close(client) == TANDEM_BUSY) continue;
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    EXPECT(TANDEM_BAD_HANDLE, tandem_close(client));
}

static void flat_functions(tandem_client client) {
    ASSERT(tandem_flat_set_text((double)client, 0, "k", "🐶") > 0 && tandem_flat_status() == TANDEM_OK);
    ASSERT(!*tandem_flat_get_text((double)client, 0, "unset") && tandem_flat_status() == TANDEM_NONE);
    ASSERT(tandem_flat_close(NAN) == 0 && tandem_flat_status() == TANDEM_BAD_HANDLE);
    ASSERT(!*tandem_flat_call(NULL, "[]") && tandem_flat_status() == TANDEM_BAD_REQUEST);
    ASSERT(strcmp(tandem_flat_call("live_handles", "[]"), "2") == 0);
}

int main(void) {
    tandem_server server;
    size_t open;
    EXPECT(TANDEM_OK, tandem_server_start(NULL, &server));
    tandem_client client = join(server);
    bad_arguments(server, client);
    structs_of_other_versions(server, client);
    flat_functions(client);
    many_threads(client);
    EXPECT(TANDEM_OK, tandem_server_close(server));
    EXPECT(TANDEM_OK, tandem_live_handles(&open));
    ASSERT(open == 0);
    return 0;
}
