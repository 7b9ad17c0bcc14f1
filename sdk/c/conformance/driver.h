/* The conformance suite's driver: `tandem client`, on nothing but tandem.h. */
#include <stdio.h>

#include "tandem.h"

enum { MOST_ITEMS = 256, MOST_WATCHES = 64 };

extern tandem_client client;

/* json.c reads a request's fields, which are zero if absent, and prints lines. */
tandem_value field(tandem_value of, const char *key);
const char *text(tandem_value of, const char *key);
int64_t integer(tandem_value of, const char *key);
bool has(tandem_value of, const char *key);
bool is(const char *a, const char *b);
size_t items(tandem_value of, tandem_value keys[MOST_ITEMS], tandem_value values[MOST_ITEMS]);

void open_json(const char *key, char bracket);
void close_json(char bracket);
void put(const char *key, tandem_value value);
void put_text(const char *key, const char *text);
void put_integer(const char *key, int64_t integer);
void put_bool(const char *key, bool truth);
void put_id(const char *key, tandem_id id);
void put_error(tandem_status status, const char *detail, const char *limit);

/* describe.c */
void put_state(void);
void put_page(const tandem_event *event);
void put_score(const char *key, const tandem_score *score);
void print_event(const tandem_event *event);

/* changes.c asks for an op that can be part of an update, or gives TANDEM_NONE for another. */
tandem_status change(tandem_value request, tandem_request *part);
size_t read_properties(tandem_value request, tandem_property with[MOST_ITEMS]);

/* requests.c */
void take_request(const char *line);
void take_page(const tandem_event *event);
void take_message(const tandem_event *event);
void forget_room(void);

/* answers.c */
typedef struct pending {
    int64_t id;
    char op[16];
    /* The answer follows `request`, and has the results of `part`. */
    tandem_request request, part;
    int64_t result;
    tandem_score score;
    struct pending *next;
} pending;

void begin_answer(int64_t id, tandem_status status, const char *detail, const char *limit);
void await(pending open);
void take_done(const tandem_event *event);
bool awaits_answers(void);
