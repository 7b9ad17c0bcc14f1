/* Prints what calls into the library cost. From sdk/c, after ./build:
 *     cc -O2 -Iout test/cost.c -Lout -ltandem -Wl,-rpath,out -o out/cost && out/cost */
#include <stdio.h>
#include <time.h>

#include "tandem.h"

enum { CALLS = 10000 };

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

int main(void) {
    tandem_server server;
    tandem_client client;
    tandem_event event = {.size = sizeof event};
    tandem_seconds time;
    if (tandem_server_start(NULL, &server) || tandem_server_connect(server, NULL, &client)) return 1;
    tandem_quick_join(client, NULL, NULL);
    while (tandem_poll(client, &event) == TANDEM_OK || tandem_get_time(client, &time)) continue;

    double start = microseconds();
    for (int i = 0; i < CALLS; i++) tandem_get_time(client, &time);
    printf("a read: %.2f µs\n", (microseconds() - start) / CALLS);

    start = microseconds();
    for (int i = 0; i < CALLS; i++) tandem_poll(client, &event);
    printf("a quiet poll: %.2f µs\n", (microseconds() - start) / CALLS);

    /* Cancelled requests are events that need no server. */
    tandem_update_begin(client);
    for (int i = 0; i < CALLS; i++) tandem_next_round(client, NULL);
    tandem_update_cancel(client);
    start = microseconds();
    while (tandem_poll(client, &event) == TANDEM_OK) continue;
    printf("an event: %.2f µs\n", (microseconds() - start) / CALLS);
    return tandem_close(client) || tandem_server_close(server);
}
