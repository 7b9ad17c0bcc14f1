// Counts the updates written in the measured time, and their ages on arrival.
#ifndef TALLY_H
#define TALLY_H

#include <stdint.h>

typedef struct {
    int64_t from, until;
    uint64_t expected, delivered;
    uint32_t *ages;
} Tally;

Tally tally_between(int64_t from, int64_t until);
void tally_sent(Tally *tally, int64_t written_at, uint64_t receivers);
void tally_arrived(Tally *tally, int64_t written_at, int64_t now);
void tally_print_json(const Tally *tally);

#endif
