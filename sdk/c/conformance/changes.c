#include "driver.h"

static uint32_t flags(tandem_value r) {
    return (integer(r, "per_round") ? TANDEM_PER_ROUND : 0) | (integer(r, "listed") ? TANDEM_LISTED : 0) |
           (integer(r, "shared") ? TANDEM_SHARED : 0) | (integer(r, "hold") ? TANDEM_HELD : 0) |
           (integer(r, "unreliable") ? TANDEM_UNRELIABLE : 0);
}

size_t read_properties(tandem_value r, tandem_property with[MOST_ITEMS]) {
    tandem_value keys[MOST_ITEMS], values[MOST_ITEMS], listed[MOST_ITEMS];
    size_t count = items(field(r, "props"), keys, values), listed_count = items(field(r, "listed"), NULL, listed);
    for (size_t i = 0; i < count; i++) {
        with[i] = (tandem_property){.key = keys[i].data, .value = values[i]};
        for (size_t j = 0; j < listed_count; j++)
            if (is(listed[j].data, keys[i].data)) with[i].flags = TANDEM_LISTED;
    }
    return count;
}

static tandem_status spawn(tandem_value r, tandem_request *part) {
    tandem_property with[MOST_ITEMS];
    tandem_spawn_options options = {
        .size = sizeof options, .with = with, .with_count = read_properties(r, with), .stream = field(r, "stream"),
        .key = text(r, "key"), .zone = text(r, "zone"), .for_host = integer(r, "for_host"), .keep = integer(r, "keep"),
        .locked = integer(r, "locked"), .per_round = integer(r, "per_round"),
    };
    return tandem_spawn(client, text(r, "kind"), &options, part);
}

static tandem_status send_message(tandem_value r, tandem_request *part) {
    tandem_id peers[MOST_ITEMS];
    tandem_value listed[MOST_ITEMS], to = field(r, "to");
    tandem_send_options options = {.size = sizeof options, .peers = peers, .object = integer(r, "object"), .flags = flags(r)};
    if (has(r, "zone")) {
        options.to = TANDEM_TO_ZONE;
        options.zone = text(r, "zone");
    } else if (to.type == TANDEM_VALUE_TEXT) {
        options.to = is(to.data, "all") ? TANDEM_TO_ALL : is(to.data, "host") ? TANDEM_TO_HOST
                   : is(to.data, "owner") ? TANDEM_TO_OWNER : TANDEM_TO_OTHERS;
    } else if (to.type != TANDEM_VALUE_NONE) {
        options.to = TANDEM_TO_PEERS;
        listed[0] = to;
        options.peers_count = to.type == TANDEM_VALUE_INTEGER ? 1 : items(to, NULL, listed);
        for (size_t i = 0; i < options.peers_count; i++) peers[i] = listed[i].integer;
    }
    return tandem_send(client, text(r, "name"), field(r, "value"), &options, part);
}

static tandem_status watch_zones(tandem_value r) {
    if (!has(r, "zones")) return tandem_watch_all_zones(client, NULL);
    tandem_value listed[MOST_ITEMS];
    const char *zones[MOST_ITEMS];
    size_t count = items(field(r, "zones"), NULL, listed);
    for (size_t i = 0; i < count; i++) zones[i] = listed[i].data;
    return tandem_watch_zones(client, zones, count, NULL);
}

static tandem_status configure(tandem_value r) {
    tandem_status status = TANDEM_OK;
    if (has(r, "max")) status = tandem_set_max_players(client, (int32_t)integer(r, "max"), NULL);
    if (!status && has(r, "hidden")) status = tandem_set_hidden(client, integer(r, "hidden"), NULL);
    if (!status && has(r, "closed")) status = tandem_set_closed(client, integer(r, "closed"), NULL);
    if (!status && has(r, "password")) status = tandem_set_password(client, text(r, "password"), NULL);
    return status;
}

static tandem_status update(tandem_value r) {
    tandem_value ops[MOST_ITEMS];
    tandem_status status = TANDEM_OK;
    for (size_t i = 0, count = items(field(r, "ops"), NULL, ops); !status && i < count; i++) status = change(ops[i], NULL);
    return status;
}

tandem_status change(tandem_value r, tandem_request *part) {
    const char *op = text(r, "op"), *key = text(r, "key");
    tandem_id player = integer(r, "player"), object = integer(r, "object"), holder = player ? player : object;
    if (has(r, "expect")) {
        tandem_status status = tandem_expect(client, holder, key, field(r, "expect"), NULL);
        if (status) return status;
    }
    if (is(op, "set")) return tandem_set(client, holder, key, field(r, "value"), flags(r), part);
    if (is(op, "delete")) return tandem_delete(client, holder, key, part);
    if (is(op, "add"))
        return tandem_add(client, holder, key, integer(r, "amount"), integer(r, "min"), integer(r, "max"), flags(r), part);
    if (is(op, "claim")) return tandem_claim(client, player, key, flags(r), part);
    if (is(op, "release")) return tandem_release(client, key, part);
    if (is(op, "seat")) return tandem_add_player(client, text(r, "name"), part);
    if (is(op, "unseat")) return tandem_remove_player(client, player, part);
    if (is(op, "spawn")) return spawn(r, part);
    if (is(op, "take")) return tandem_take(client, object, part);
    if (is(op, "despawn")) return tandem_despawn(client, object, part);
    if (is(op, "give")) return tandem_give(client, object, integer(r, "to"), part); /* "host" reads as 0 */
    if (is(op, "lock")) return tandem_set_locked(client, object, !has(r, "locked") || integer(r, "locked"), part);
    if (is(op, "move")) return tandem_set_zone(client, object, text(r, "zone"), part);
    if (is(op, "zones")) return watch_zones(r);
    if (is(op, "send")) return send_message(r, part);
    if (is(op, "round")) return tandem_next_round(client, part);
    if (is(op, "kick")) return tandem_kick(client, integer(r, "peer"), text(r, "reason"), part);
    if (is(op, "hand_over")) return tandem_hand_over(client, integer(r, "peer"), part);
    if (is(op, "configure")) return configure(r);
    if (is(op, "update")) return update(r);
    return TANDEM_NONE;
}
