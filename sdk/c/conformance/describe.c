#include "driver.h"

static void put_properties(const char *key, const tandem_property *items, size_t count) {
    open_json(key, '{');
    for (size_t i = 0; i < count; i++) put(items[i].key, items[i].value);
    close_json('}');
}

static void put_properties_of(tandem_id holder) {
    tandem_properties all;
    tandem_get_properties(client, holder, &all);
    put_properties("props", all.items, all.items_count);
}

static tandem_object_info object_info(tandem_id object) {
    tandem_object_info info = {.size = sizeof info};
    tandem_get_object(client, object, &info);
    return info;
}

static tandem_peer_info peer_info(tandem_id peer) {
    tandem_peer_info info = {.size = sizeof info};
    tandem_get_peer(client, peer, &info);
    return info;
}

static void put_object(tandem_id object) {
    tandem_object_info info = object_info(object);
    put_text("kind", info.kind);
    put_id("owner", info.owner);
    put_properties_of(object);
    if (*info.key) put_text("key", info.key);
    if (*info.zone) put_text("zone", info.zone);
    if (info.locked) put_bool("locked", true);
}

static void put_settings(void) {
    tandem_room_info room = {.size = sizeof room};
    tandem_get_room(client, &room);
    put_integer("max", room.max_players);
    put_bool("hidden", room.hidden);
    put_bool("closed", room.closed);
    put_bool("has_password", room.has_password);
}

static void put_state_of_player(tandem_id player) {
    tandem_player_info info = {.size = sizeof info};
    tandem_get_player(client, player, &info);
    put_id("peer", info.peer);
    put_text("name", info.name);
    put_bool("away", peer_info(info.peer).away);
    put_properties_of(player);
}

static void put_state_of_object(tandem_id object) {
    put_object(object);
    put("stream", object_info(object).stream);
}

static void put_state_of_peer(tandem_id peer) { put_text("name", peer_info(peer).name); }

static void put_each(const char *key, tandem_status (*list)(tandem_client, tandem_ids *), void (*put_one)(tandem_id)) {
    tandem_ids ids;
    list(client, &ids);
    open_json(key, '[');
    for (size_t i = 0; i < ids.items_count; i++) {
        open_json(NULL, '{');
        put_id("id", ids.items[i]);
        put_one(ids.items[i]);
        close_json('}');
    }
    close_json(']');
}

void put_state(void) {
    tandem_room_info room = {.size = sizeof room};
    tandem_properties claims;
    tandem_get_room(client, &room);
    tandem_get_claims(client, &claims);
    open_json("state", '{');
    put_text("room", room.name);
    put_id("host", room.host);
    put_properties_of(TANDEM_ROOM);
    put_properties("claims", claims.items, claims.items_count);
    put_each("players", tandem_get_players, put_state_of_player);
    put_each("objects", tandem_get_objects, put_state_of_object);
    close_json('}');
    put_integer("round", room.round);
    open_json("settings", '{');
    put_settings();
    close_json('}');
    put_each("peers", tandem_get_peers, put_state_of_peer);
}

void put_page(const tandem_event *event) {
    open_json("rooms", '[');
    for (size_t i = 0; i < event->rooms_count; i++) {
        const tandem_listing *room = event->rooms[i];
        open_json(NULL, '{');
        put_text("room", room->name);
        put_integer("players", room->players);
        put_integer("max", room->max_players);
        put_text("code", room->code);
        put_bool("closed", room->closed);
        put_bool("has_password", room->has_password);
        put_properties("props", room->properties, room->properties_count);
        close_json('}');
    }
    close_json(']');
    if (event->next) put_id("next", event->next);
}

void put_score(const char *key, const tandem_score *score) {
    open_json(key, '{');
    put_text("name", score->name);
    put("value", tandem_number(score->value));
    put_integer("rank", score->rank);
    put_bool("mine", score->mine);
    put_bool("has_ghost", score->ghost != 0);
    close_json('}');
}

static const char *const event_names[] = {
    [TANDEM_EVENT_CLOSED] = "closed",         [TANDEM_EVENT_RESET] = "reset",
    [TANDEM_EVENT_PEER_AWAY] = "away",        [TANDEM_EVENT_PEER_BACK] = "back",
    [TANDEM_EVENT_PLAYER_JOINED] = "joined",  [TANDEM_EVENT_PLAYER_LEFT] = "left",
    [TANDEM_EVENT_HOST_CHANGED] = "host",     [TANDEM_EVENT_PROPERTY_CHANGED] = "set",
    [TANDEM_EVENT_CLAIMED] = "claimed",       [TANDEM_EVENT_RELEASED] = "released",
    [TANDEM_EVENT_RECEIVED] = "message",      [TANDEM_EVENT_SPAWNED] = "spawned",
    [TANDEM_EVENT_DESPAWNED] = "despawned",   [TANDEM_EVENT_OWNER_CHANGED] = "owner",
    [TANDEM_EVENT_LOCK_CHANGED] = "locked",   [TANDEM_EVENT_ZONE_CHANGED] = "zone",
    [TANDEM_EVENT_SIGHT_CHANGED] = "sight",   [TANDEM_EVENT_STREAMED] = "stream",
    [TANDEM_EVENT_ROUND_STARTED] = "round",   [TANDEM_EVENT_SETTINGS_CHANGED] = "settings",
};

static void put_fields(const tandem_event *e) {
    switch (e->type) {
    case TANDEM_EVENT_CLOSED: put_error(e->status, e->detail, e->limit); break;
    case TANDEM_EVENT_RESET:
        if (e->crashed) put_bool("crashed", true);
        break;
    case TANDEM_EVENT_PLAYER_JOINED:
        put_id("peer", e->peer);
        put_text("name", e->name);
        break;
    case TANDEM_EVENT_HOST_CHANGED:
    case TANDEM_EVENT_OWNER_CHANGED: put_id("peer", e->peer); break;
    case TANDEM_EVENT_PROPERTY_CHANGED:
        put_text("key", e->name);
        put("value", e->value);
        if (e->value.type == TANDEM_VALUE_NONE) put_bool("deleted", true);
        break;
    case TANDEM_EVENT_CLAIMED:
    case TANDEM_EVENT_RELEASED: put_text("key", e->name); break;
    case TANDEM_EVENT_RECEIVED:
        put_text("name", e->name);
        put("value", e->value);
        put_id("from", e->peer);
        break;
    case TANDEM_EVENT_SPAWNED: put_object(e->object); break;
    case TANDEM_EVENT_LOCK_CHANGED: put_bool("locked", object_info(e->object).locked); break;
    case TANDEM_EVENT_ZONE_CHANGED: put_text("zone", object_info(e->object).zone); break;
    case TANDEM_EVENT_SIGHT_CHANGED:
        put_bool("in_sight", object_info(e->object).in_sight);
        put("stream", object_info(e->object).stream);
        break;
    case TANDEM_EVENT_STREAMED: put("value", e->value); break;
    case TANDEM_EVENT_ROUND_STARTED: put_integer("round", e->number); break;
    case TANDEM_EVENT_SETTINGS_CHANGED: put_settings(); break;
    }
}

static void print_line(const tandem_event *e, tandem_id player) {
    open_json(NULL, '{');
    put_text("event", event_names[e->type]);
    if (player) put_id("player", player);
    if (e->object) put_id("object", e->object);
    put_fields(e);
    close_json('}');
}

void print_event(const tandem_event *e) {
    if (e->catching_up || (size_t)e->type >= sizeof event_names / sizeof *event_names || !event_names[e->type]) return;
    if (e->type == TANDEM_EVENT_CLOSED && e->status == TANDEM_OK) return;
    if (e->type == TANDEM_EVENT_PROPERTY_CHANGED && !e->peer) return; /* `spawned` has it */
    if (e->type == TANDEM_EVENT_PEER_AWAY || e->type == TANDEM_EVENT_PEER_BACK) {
        tandem_peer_info peer = peer_info(e->peer);
        for (size_t i = 0; i < peer.players_count; i++) print_line(e, peer.players[i]);
    } else {
        print_line(e, e->player);
    }
}
