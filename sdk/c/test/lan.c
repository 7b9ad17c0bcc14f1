/* LAN play and direct paths. It broadcasts, so sdk/c/check runs it in a network namespace that has only loopback. */
#include <stdio.h>
#include <stdlib.h>

#include "tandem.h"

#define ASSERT(truth) ((truth) ? (void)0 : fail(__LINE__))
#define OK(call) ASSERT((call) == TANDEM_OK)

static tandem_client players[2];

static void fail(int line) {
    fprintf(stderr, "lan.c:%d: failed (%s)\n", line, tandem_last_error());
    exit(1);
}

static void frame(void) {
    tandem_event event = {.size = sizeof event};
    for (int i = 0; i < 2; i++) {
        tandem_wait(players[i], 0.01);
        while (tandem_poll(players[i], &event) == TANDEM_OK) OK(event.status);
    }
}

int main(void) {
    tandem_server server;
    tandem_finder finder;
    tandem_server_options hosting = {.size = sizeof hosting, .lan_name = "部屋", .lan_app = "race", .lan_version = "2"};
    tandem_finder_options finding = {.size = sizeof finding, .app = "race", .version = "1"};
    OK(tandem_server_start(&hosting, &server));
    OK(tandem_finder_start(&finding, &finder));
    for (size_t count = 0; count == 0;) OK(tandem_finder_poll(finder, &count));

    tandem_found found = {.size = sizeof found};
    ASSERT(tandem_finder_get(finder, 1, &found) == TANDEM_NONE && tandem_finder_get(finder, SIZE_MAX, &found) != TANDEM_OK);
    OK(tandem_finder_get(finder, 0, &found));
    ASSERT(strcmp(found.name, "部屋") == 0 && strcmp(found.version, "2") == 0 && found.other_version && found.ping > 0);

    tandem_options options = {.size = sizeof options, .app = "race", .version = "2", .direct_paths = true};
    tandem_room_options room = {.size = sizeof room, .direct_paths = true};
    for (int i = 0; i < 2; i++) {
        OK(tandem_connect(found.address, &options, &players[i]));
        OK(tandem_join_or_create(players[i], "park", &room, NULL));
    }
    tandem_room_info other = {.size = sizeof other};
    tandem_peer_info peer = {.size = sizeof peer};
    while (tandem_get_room(players[1], &other) || tandem_get_peer(players[0], other.self, &peer) || !peer.direct) frame();
    tandem_connection connection = {.size = sizeof connection};
    OK(tandem_get_connection(players[0], &connection));
    ASSERT(connection.direct_bytes_sent > 0 && connection.direct_bytes_received > 0);
    while (!tandem_flat_is_direct((double)players[0], (double)other.self)) frame();

    while (tandem_finder_state(finder) != TANDEM_UNREACHABLE) frame();
    ASSERT(strstr(tandem_last_error(), "on no network"));

    double flat_server = tandem_flat_host_lan("chess", "Club"), flat_finder = tandem_flat_finder_start("chess");
    ASSERT(flat_server && flat_finder && !tandem_flat_host_lan("chess", ""));
    while (tandem_flat_finder_poll(flat_finder) != 1) frame();
    ASSERT(strcmp(tandem_flat_found_text(flat_finder, 0, "name"), "Club") == 0 && tandem_flat_found_number(flat_finder, 0, "ping") > 0);
    ASSERT(!tandem_flat_found_number(flat_finder, 0, "colour") && tandem_flat_status() == TANDEM_BAD_REQUEST);

    OK(tandem_finder_close((tandem_finder)flat_finder));
    OK(tandem_server_close((tandem_server)flat_server));
    for (int i = 0; i < 2; i++) OK(tandem_close(players[i]));
    OK(tandem_finder_close(finder));
    OK(tandem_server_close(server));
    size_t open;
    ASSERT(tandem_finder_state(finder) == TANDEM_BAD_HANDLE && tandem_live_handles(&open) == TANDEM_OK && open == 0);
    return 0;
}
