#include "tally.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "program.h"

#define BUCKET_WIDTH (MILLISECOND / 100)
#define BUCKETS (10 * SECOND / BUCKET_WIDTH)

Tally tally_between(int64_t from, int64_t until) {
    return (Tally){.from = from, .until = until, .ages = allocate(BUCKETS, sizeof(uint32_t))};
}

static bool counts(const Tally *tally, int64_t written_at) {
    return written_at >= tally->from && written_at < tally->until;
}

void tally_sent(Tally *tally, int64_t written_at, uint64_t receivers) {
    if (counts(tally, written_at)) tally->expected += receivers;
}

void tally_arrived(Tally *tally, int64_t written_at, int64_t now) {
    if (!counts(tally, written_at) || now < written_at) return;
    int64_t bucket = (now - written_at) / BUCKET_WIDTH;
    tally->ages[bucket < BUCKETS ? bucket : BUCKETS - 1]++;
    tally->delivered++;
}

static double age_ms(const Tally *tally, double quantile) {
    int64_t bucket = 0;
    for (uint64_t seen = tally->ages[0]; seen < quantile * tally->delivered;) seen += tally->ages[++bucket];
    return (double)(bucket * BUCKET_WIDTH) / MILLISECOND;
}

void tally_print_json(const Tally *tally) {
    printf("{\"expected\":%" PRIu64 ",\"delivered\":%" PRIu64 ",\"age_ms\":{\"p50\":%.2f,\"p99\":%.2f}}\n",
           tally->expected, tally->delivered, age_ms(tally, 0.5), age_ms(tally, 0.99));
}
