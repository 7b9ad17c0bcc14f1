#include <stdlib.h>
#include <time.h>

#include "driver.h"

static pending *oldest, **last = &oldest;

bool awaits_answers(void) { return oldest != NULL; }

void await(pending open) {
    if (!(*last = malloc(sizeof open))) abort();
    **last = open;
    last = &(*last)->next;
}

void begin_answer(int64_t id, tandem_status status, const char *detail, const char *limit) {
    open_json(NULL, '{');
    put_integer("id", id);
    put_bool("ok", status == TANDEM_OK);
    if (status) put_error(status, detail, limit);
}

static void put_entry(void) {
    tandem_room_info room = {.size = sizeof room};
    tandem_peer_info self = {.size = sizeof self};
    tandem_get_room(client, &room);
    tandem_get_peer(client, room.self, &self);
    put_text("room", room.name);
    put_bool("created", room.created);
    put_id("peer", room.self);
    put_text("code", room.code);
    open_json("players", '[');
    for (size_t i = 0; i < self.players_count; i++) put_id(NULL, self.players[i]);
    close_json(']');
}

static void put_saves(const tandem_event *e) {
    open_json("saves", '[');
    for (size_t i = 0; i < e->saves_count; i++) {
        char when[32];
        time_t seconds = (time_t)e->saves[i]->when;
        strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", gmtime(&seconds));
        open_json(NULL, '{');
        put_text("slot", e->saves[i]->slot);
        put_text("when", when);
        put_text("version", e->saves[i]->version);
        put_integer("size", e->saves[i]->bytes);
        close_json('}');
    }
    close_json(']');
}

static void put_regions(const tandem_event *e) {
    open_json("regions", '[');
    for (size_t i = 0; i < e->regions_count; i++) {
        const tandem_region *region = e->regions[i];
        open_json(NULL, '{');
        put_text("name", region->name);
        put_text("address", region->address);
        if (region->status) put_error(region->status, "the region did not answer", "");
        else put("ping_ms", tandem_number(region->ping * 1000));
        close_json('}');
    }
    close_json(']');
}

static void put_results(const pending *p, const tandem_event *e) {
    const char *op = p->op;
    if (is(op, "join") || is(op, "create") || is(op, "quick")) put_entry();
    if (is(op, "list")) put_page(e);
    if (is(op, "saves")) put_saves(e);
    if (is(op, "regions")) put_regions(e);
    if (is(op, "add")) put_integer("value", p->result);
    if (is(op, "round")) put_integer("round", p->result);
    if (is(op, "seat")) put_id("player", p->result);
    if (is(op, "spawn")) put_id("object", p->result);
    if (is(op, "score")) {
        put_bool("improved", e->improved);
        put("best", tandem_number(e->scores[0]->value));
    } else if (is(op, "top")) {
        open_json("scores", '[');
        for (size_t i = 0; i < e->scores_count; i++) put_score(NULL, e->scores[i]);
        close_json(']');
    } else if (is(op, "ghost")) {
        put_score("score", &p->score);
        put("ghost", e->value);
    }
    if (is(op, "score") || is(op, "top")) put_integer("total", e->total);
    if (e->rank) put_integer("rank", e->rank);
}

/* The op "ghost" first reads the score, and then fetches its ghost. */
static tandem_status fetch_ghost(pending *p, const tandem_event *e) {
    if (e->scores_count == 0) return TANDEM_NOT_FOUND;
    p->score = *e->scores[0];
    p->score.name = strdup(p->score.name);
    return tandem_board_ghost(client, p->score.ghost, &p->request);
}

void take_done(const tandem_event *e) {
    pending **at = &oldest;
    while (*at && (*at)->request != e->request && (*at)->part != e->request) at = &(*at)->next;
    pending *p = *at;
    if (!p) return;
    if (p->part == e->request) {
        p->result = e->number + (int64_t)(e->player + e->object); /* only one is set */
        return;
    }
    tandem_status status = e->status;
    if (!status && is(p->op, "ghost") && !p->score.name && (status = fetch_ghost(p, e)) == TANDEM_OK) return;
    begin_answer(p->id, status, e->detail, e->limit);
    if (!status) put_results(p, e);
    close_json('}');
    if (!(*at = p->next)) last = at;
    free((char *)p->score.name);
    free(p);
}
