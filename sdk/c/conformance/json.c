#include <stdlib.h>

#include "driver.h"

bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

tandem_value field(tandem_value of, const char *key) {
    tandem_value value;
    tandem_value_field(client, of, key, &value);
    return value;
}

const char *text(tandem_value of, const char *key) {
    tandem_value value = field(of, key);
    return value.type == TANDEM_VALUE_TEXT ? value.data : "";
}

int64_t integer(tandem_value of, const char *key) { return field(of, key).integer; }

bool has(tandem_value of, const char *key) { return field(of, key).type != TANDEM_VALUE_NONE; }

size_t items(tandem_value of, tandem_value keys[MOST_ITEMS], tandem_value values[MOST_ITEMS]) {
    size_t n = 0;
    while (n < MOST_ITEMS && tandem_value_item(client, of, n, keys ? &keys[n] : NULL, &values[n]) == TANDEM_OK) n++;
    return n;
}

static int depth;
static bool needs_comma;

static void print_value(tandem_value value) {
    char small[256], *json = small;
    size_t length;
    if (tandem_value_to_json(value, small, sizeof small, &length) == TANDEM_TOO_LARGE) {
        if (!(json = malloc(length + 1))) abort();
        tandem_value_to_json(value, json, length + 1, NULL);
    }
    fputs(json, stdout);
    if (json != small) free(json);
}

static void begin_member(const char *key) {
    if (needs_comma) putchar(',');
    needs_comma = true;
    if (!key) return;
    print_value(tandem_text(key));
    putchar(':');
}

void open_json(const char *key, char bracket) {
    begin_member(key);
    putchar(bracket);
    depth++;
    needs_comma = false;
}

void close_json(char bracket) {
    putchar(bracket);
    needs_comma = --depth > 0;
    if (depth > 0) return;
    putchar('\n');
    fflush(stdout);
}

void put(const char *key, tandem_value value) {
    begin_member(key);
    print_value(value);
}

void put_text(const char *key, const char *text) { put(key, tandem_text(text)); }
void put_integer(const char *key, int64_t integer) { put(key, tandem_integer(integer)); }
void put_bool(const char *key, bool truth) { put(key, tandem_bool(truth)); }
void put_id(const char *key, tandem_id id) { put(key, id ? tandem_integer((int64_t)id) : tandem_null()); }

void put_error(tandem_status status, const char *detail, const char *limit) {
    put_text("error", tandem_status_name(status));
    put_text("detail", detail);
    if (*limit) put_text("limit", limit);
}
