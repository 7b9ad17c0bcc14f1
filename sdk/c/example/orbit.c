/* Two players circle for one round and collect coins, which the host counts.
 *
 *     orbit                   on a server of its own
 *     orbit localhost:7777    on yours
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tandem.h"

typedef struct player {
    const char *name;
    double radius;
    tandem_client client;
    tandem_tracker ships;
    tandem_match match;
    tandem_ghost run;
    tandem_request spawning;
    tandem_id ship;
    int coins;
    bool playing, finished;
} player;

static bool ok(tandem_status status) {
    if (status > TANDEM_NONE) {
        fprintf(stderr, "%s: %s\n", tandem_status_name(status), tandem_last_error());
        exit(1);
    }
    return status == TANDEM_OK;
}

static void enter(player *p) {
    tandem_step playing = {.size = sizeof playing, .phase = "playing", .limit = 1, .scored = true};
    tandem_step results = {.size = sizeof results, .phase = "results"};
    const tandem_step *round[] = {&playing, &results};
    tandem_match_options rules = {.size = sizeof rules, .round = round, .round_count = 2, .min_players = 2};
    ok(tandem_match_new(p->client, &rules, &p->match));
    ok(tandem_track(p->client, "ship", NULL, &p->ships));
    ok(tandem_spawn(p->client, "ship", NULL, &p->spawning));
}

/* The host reads and writes inside the message's transaction, so each coin counts once. */
static void count_coin(player *host) {
    tandem_value coins;
    ok(tandem_get(host->client, TANDEM_ROOM, "coins", &coins));
    ok(tandem_set(host->client, TANDEM_ROOM, "coins", tandem_integer(coins.integer + 1), 0, NULL));
}

static void handle(player *p, const tandem_event *event) {
    switch (event->type) {
    case TANDEM_EVENT_DISCONNECTED:
        fprintf(stderr, "%s\n", event->detail);
        exit(1);
    case TANDEM_EVENT_JOINED: enter(p); break;
    case TANDEM_EVENT_DONE:
        if (event->status) printf("%s: %s\n", p->name, event->detail);
        if (event->request != p->spawning) break;
        p->ship = event->object;
        ok(tandem_match_set_ready(p->match, 0, true, NULL));
        break;
    case TANDEM_EVENT_PLAYER_JOINED: printf("%s sees %s\n", p->name, event->name); break;
    case TANDEM_EVENT_RECEIVED:
        if (event->to_host && strcmp(event->name, "coin") == 0) count_coin(p);
        break;
    case TANDEM_EVENT_PHASE:
        p->playing = strcmp(event->name, "playing") == 0;
        p->finished = strcmp(event->name, "results") == 0;
        break;
    }
}

static void play(player *p) {
    tandem_seconds now;
    ok(tandem_get_time(p->client, &now));
    tandem_pose pose = {.size = sizeof pose, .position = {p->radius * cos(now), p->radius * sin(now), 0}};
    ok(tandem_tracker_set(p->ships, p->ship, &pose));
    ok(tandem_ghost_add(p->run, now, &pose));
    if (p->coins < 2 * p->radius) {
        tandem_send_options to_host = {.size = sizeof to_host, .to = TANDEM_TO_HOST};
        ok(tandem_send(p->client, "coin", tandem_null(), &to_host, NULL));
        ok(tandem_match_report(p->match, 0, ++p->coins, NULL));
    }
}

static void frame(player *p) {
    tandem_event event = {.size = sizeof event};
    while (ok(tandem_poll(p->client, &event))) handle(p, &event);
    if (p->playing) play(p);
    ok(tandem_wait(p->client, 0.008));
}

static void show(const player *p) {
    tandem_ids ships;
    ok(tandem_tracker_get_objects(p->ships, &ships));
    for (size_t i = 0; i < ships.items_count; i++) {
        tandem_pose pose = {.size = sizeof pose};
        ok(tandem_tracker_get(p->ships, ships.items[i], &pose));
        printf("a ship is %.1f from the middle\n", hypot(pose.position.x, pose.position.y));
    }
    tandem_standings standings;
    ok(tandem_match_get_standings(p->match, false, &standings));
    for (size_t i = 0; i < standings.items_count; i++) {
        tandem_player_info who = {.size = sizeof who};
        ok(tandem_get_player(p->client, standings.items[i]->player, &who));
        printf("%d. %s with %g coins\n", (int)standings.items[i]->rank, who.name, standings.items[i]->result);
    }
    tandem_value coins, ghost;
    ok(tandem_get(p->client, TANDEM_ROOM, "coins", &coins));
    ok(tandem_ghost_get_bytes(p->run, &ghost));
    printf("the host counted %d coins\n%s's ghost has %d bytes\n", (int)coins.integer, p->name, (int)ghost.size);
}

int main(int argc, char **argv) {
    player players[2] = {{.name = "Ada", .radius = 2}, {.name = "Bo", .radius = 3}};
    char address[256];
    tandem_server server;
    tandem_server_options listening = {.size = sizeof listening, .listen = "127.0.0.1:0"};
    ok(tandem_server_start(&listening, &server));
    ok(tandem_server_address(server, address, sizeof address, NULL));

    for (player *p = players; p < players + 2; p++) {
        tandem_options options = {.size = sizeof options, .app = "orbit", .name = p->name};
        ok(tandem_connect(argc > 1 ? argv[1] : address, &options, &p->client));
        ok(tandem_simulate_link(p->client, "rtt=40ms"));
        ok(tandem_join_or_create(p->client, "Orbit", NULL, NULL));
        ok(tandem_ghost_new(p->name, 0, &p->run));
    }
    while (!players[0].finished || !players[1].finished) {
        frame(&players[0]);
        frame(&players[1]);
    }
    show(&players[0]);

    for (player *p = players; p < players + 2; p++) {
        ok(tandem_ghost_close(p->run));
        ok(tandem_close(p->client));
    }
    ok(tandem_server_close(server));
    size_t open;
    ok(tandem_live_handles(&open));
    printf("%d handles are open\n", (int)open);
    return open > 0;
}
