#include <stdlib.h>

#include "driver.h"

static struct { tandem_watch handle; int64_t id; bool answered; } watches[MOST_WATCHES];
static size_t watches_count;

/* What the script has declared in this room: tallies by message, and trackers by kind. */
static struct { char *name, *key; tandem_tracker tracker; } declared[MOST_ITEMS];
static size_t declared_count;

void forget_room(void) {
    while (declared_count > 0) {
        declared_count--;
        free(declared[declared_count].name);
        free(declared[declared_count].key);
        if (declared[declared_count].tracker) tandem_tracker_close(declared[declared_count].tracker);
    }
}

static size_t find_declared(const char *name, bool tracked) {
    size_t i = 0;
    while (i < declared_count && !(is(declared[i].name, name) && tracked == !declared[i].key)) i++;
    return i;
}

static tandem_status declare(tandem_value r, bool tracked) {
    const char *name = text(r, tracked ? "kind" : "name");
    size_t i = find_declared(name, tracked);
    if (i == MOST_ITEMS) return TANDEM_LIMIT_REACHED;
    if (i == declared_count) declared[declared_count++].name = strdup(name);
    else if (tracked) tandem_tracker_close(declared[i].tracker);
    else free(declared[i].key);
    declared[i].tracker = 0;
    declared[i].key = tracked ? NULL : strdup(text(r, "key"));
    tandem_track_options options = {.size = sizeof options, .predict = integer(r, "predict"), .delay = field(r, "delay_ms").number / 1000};
    return tracked ? tandem_track(client, name, &options, &declared[i].tracker) : TANDEM_OK;
}

void take_message(const tandem_event *e) {
    size_t i = find_declared(e->name, false);
    if (!e->to_host || i == declared_count || e->value.type != TANDEM_VALUE_INTEGER) return;
    tandem_value sum;
    tandem_get(client, TANDEM_ROOM, declared[i].key, &sum);
    tandem_set(client, TANDEM_ROOM, declared[i].key, tandem_integer(sum.integer + e->value.integer), 0, NULL);
}

void take_page(const tandem_event *e) {
    size_t i = 0;
    while (watches[i].handle != e->handle) i++;
    if (!watches[i].answered) {
        begin_answer(watches[i].id, e->status, e->detail, e->limit);
    } else if (e->status) {
        return;
    } else {
        open_json(NULL, '{');
        put_text("event", "rooms");
    }
    watches[i].answered = true;
    if (!e->status) {
        put_id("watch", i + 1);
        put_page(e);
    }
    close_json('}');
}

static size_t read_filter(tandem_value r, tandem_condition filter[MOST_ITEMS]) {
    tandem_value keys[MOST_ITEMS], tests[MOST_ITEMS];
    size_t count = items(field(r, "filter"), keys, tests);
    for (size_t i = 0; i < count; i++) {
        filter[i] = (tandem_condition){.key = keys[i].data, .least = field(tests[i], "min").number, .most = field(tests[i], "max").number};
        if (!has(tests[i], "min")) filter[i].equal = tests[i];
    }
    return count;
}

static tandem_status enter(tandem_value r, const char *op, tandem_request *request) {
    tandem_value names[MOST_ITEMS];
    const char *players[MOST_ITEMS], *room = text(r, "room"), *loss = text(r, "host_loss");
    tandem_condition filter[MOST_ITEMS];
    tandem_property with[MOST_ITEMS];
    tandem_room_options o = {
        .size = sizeof o, .players = players, .players_count = items(field(r, "players"), NULL, names),
        .spectator = integer(r, "spectator"), .headless = integer(r, "headless"), .password = text(r, "password"),
        .filter = filter, .filter_count = read_filter(r, filter), .load = text(r, "load"),
        .max_players = (int32_t)integer(r, "max"), .hidden = integer(r, "hidden"), .anyone_writes = integer(r, "anyone_writes"),
        .with = with, .with_count = read_properties(r, with), .grace = field(r, "grace_ms").number / 1000,
        .host_loss = is(loss, "wait") ? TANDEM_WAIT_FOR_HOST : is(loss, "close") ? TANDEM_CLOSE_ROOM : TANDEM_APPOINT_PLAYER,
    };
    for (size_t i = 0; i < o.players_count; i++) players[i] = names[i].data;
    tandem_unpause(client);
    if (is(op, "quick")) return tandem_quick_join(client, &o, request);
    if (is(op, "create")) return tandem_create(client, room, &o, request);
    return (integer(r, "create") || *o.load ? tandem_join_or_create : tandem_join)(client, room, &o, request);
}

static tandem_status list(tandem_value r, pending *p) {
    tandem_condition filter[MOST_ITEMS];
    tandem_list_options o = {.size = sizeof o, .filter = filter, .filter_count = read_filter(r, filter), .joinable = integer(r, "joinable")};
    if (is(p->op, "list")) return tandem_list(client, &o, &p->request);
    if (watches_count == MOST_WATCHES) return TANDEM_LIMIT_REACHED;
    watches[watches_count].id = p->id;
    return tandem_watch_list(client, &o, &watches[watches_count++].handle);
}

static tandem_status submit(tandem_value r, const tandem_board *board, tandem_request *request) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *base64 = text(r, "ghost");
    unsigned char *ghost = malloc(strlen(base64) + 1);
    size_t size = 0;
    if (!ghost) abort();
    for (unsigned bits = 0, count = 0; *base64 && *base64 != '='; base64++) {
        bits = bits << 6 | (unsigned)(strchr(digits, *base64) - digits);
        if ((count += 6) >= 8) ghost[size++] = (unsigned char)(bits >> (count -= 8));
    }
    tandem_status status = tandem_board_submit(client, board, field(r, "value").number, ghost, size, request);
    free(ghost);
    return status;
}

/* Makes a request that the server answers, or gives TANDEM_NONE for another. */
static tandem_status ask(tandem_value r, pending *p) {
    const char *op = p->op;
    tandem_board board = {.size = sizeof board, .name = text(r, "board"), .lower_wins = integer(r, "lower_wins")};
    if (is(op, "join") || is(op, "create") || is(op, "quick")) return enter(r, op, &p->request);
    if (is(op, "leave")) return tandem_unpause(client), tandem_leave(client, &p->request);
    if (is(op, "list") || is(op, "watch")) return list(r, p);
    if (is(op, "regions")) return tandem_regions(client, &p->request);
    if (is(op, "save")) return tandem_save(client, text(r, "slot"), &p->request);
    if (is(op, "saves")) return tandem_saves(client, &p->request);
    if (is(op, "unsave")) return tandem_delete_save(client, text(r, "slot"), &p->request);
    if (is(op, "score")) return submit(r, &board, &p->request);
    if (is(op, "top")) return tandem_board_top(client, &board, 0, (int32_t)integer(r, "limit"), &p->request);
    if (is(op, "ghost")) return tandem_board_top(client, &board, has(r, "rank") ? (int32_t)integer(r, "rank") - 1 : 0, 1, &p->request);
    if (integer(r, "unreliable")) return change(r, NULL);

    tandem_status status = tandem_update_begin(client);
    if (status) return status;
    if ((status = change(r, &p->part)) == TANDEM_OK) return tandem_update_commit(client, &p->request);
    tandem_update_cancel(client);
    return status;
}

static tandem_status move_or_show(tandem_value r, bool moves, tandem_pose *pose) {
    tandem_id object = integer(r, "object");
    tandem_object_info info = {.size = sizeof info};
    tandem_status status = tandem_get_object(client, object, &info);
    if (status) return status == TANDEM_NONE ? TANDEM_NOT_FOUND : status;
    size_t i = find_declared(info.kind, true);
    if (i == declared_count) return TANDEM_NOT_FOUND;
    if (moves) {
        tandem_value n[MOST_ITEMS];
        if (items(field(r, "position"), NULL, n) == 3) pose->position = (tandem_vec3){n[0].number, n[1].number, n[2].number};
        if (items(field(r, "rotation"), NULL, n) == 4) pose->rotation = (tandem_quat){n[0].number, n[1].number, n[2].number, n[3].number};
        pose->teleport = integer(r, "teleport");
        if ((status = tandem_tracker_set(declared[i].tracker, object, pose))) return status;
    }
    return tandem_tracker_get(declared[i].tracker, object, pose);
}

static void put_numbers(const char *key, const double *numbers, size_t count) {
    open_json(key, '[');
    for (size_t i = 0; i < count; i++) put(NULL, tandem_number(numbers[i]));
    close_json(']');
}

static void begin(int64_t id, tandem_status status) { begin_answer(id, status, tandem_last_error(), tandem_last_limit()); }

static void answer_pose(tandem_value r, int64_t id, bool moves) {
    tandem_pose p = {.size = sizeof p};
    tandem_status status = move_or_show(r, moves, &p);
    begin(id, status == TANDEM_NONE ? TANDEM_OK : status);
    if (status == TANDEM_NONE) put("position", tandem_null());
    if (status) return;
    put("time_ms", tandem_number(p.time * 1000));
    if (moves) return;
    put_numbers("position", (double[]){p.position.x, p.position.y, p.position.z}, 3);
    put_numbers("rotation", (double[]){p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w}, 4);
}

static tandem_status unwatch(size_t number) {
    return number < 1 || number > watches_count || tandem_watch_close(watches[number - 1].handle) ? TANDEM_NOT_FOUND : TANDEM_OK;
}

/* Begins the answer to a request that the client decides by itself, if this is one. */
static bool answer_at_once(tandem_value r, int64_t id, const char *op) {
    tandem_seconds now;
    tandem_status in_room = tandem_get_time(client, &now);
    if (is(op, "state") || is(op, "time")) {
        begin(id, in_room);
        if (!in_room && is(op, "state")) put_state();
        if (!in_room && is(op, "time")) put("time_ms", tandem_number(now * 1000));
    } else if (is(op, "connection")) {
        tandem_connection c = {.size = sizeof c};
        begin(id, tandem_get_connection(client, &c));
        put_text("transport", c.transport);
        put_text("region", c.region);
        put_bool("reconnecting", c.reconnecting);
        put_text("account", c.account);
    } else if (is(op, "pose") || is(op, "shown")) answer_pose(r, id, is(op, "pose"));
    else if (is(op, "track") || is(op, "tally")) begin(id, in_room ? in_room : declare(r, is(op, "track")));
    else if (is(op, "stream")) begin(id, tandem_set_stream(client, integer(r, "object"), field(r, "value")));
    else if (is(op, "unwatch")) begin(id, unwatch(integer(r, "watch")));
    else if (is(op, "drop")) begin(id, (tandem_flush(client), tandem_reconnect(client)));
    else if (is(op, "pause")) begin(id, tandem_pause(client));
    else if (is(op, "unpause")) begin(id, tandem_unpause(client));
    else return false;
    return true;
}

void take_request(const char *line) {
    /* As CBOR, so that the text is parsed once and not for each field. */
    size_t size, capacity = 3 * strlen(line) + 16;
    void *cbor = malloc(capacity);
    if (!cbor) abort();
    tandem_value_to_cbor(tandem_json(line), cbor, capacity, &size);
    tandem_value r = tandem_cbor(cbor, size);
    pending p = {.id = integer(r, "id")};
    snprintf(p.op, sizeof p.op, "%s", text(r, "op"));

    if (answer_at_once(r, p.id, p.op)) {
        close_json('}');
    } else {
        tandem_status status = ask(r, &p);
        if (p.request) {
            await(p);
        } else if (status || !is(p.op, "watch")) {
            begin(p.id, status == TANDEM_NONE ? TANDEM_BAD_REQUEST : status);
            close_json('}');
        }
    }
    free(cbor);
}
