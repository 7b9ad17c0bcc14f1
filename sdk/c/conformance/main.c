#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver.h"

enum { LINE_BYTES = 4 << 20, FRAME_MS = 5 };

tandem_client client;

/* Takes the lines that come within a frame, and is false once the input has ended. */
static bool read_input(void) {
    static char input[LINE_BYTES];
    static size_t filled;
    struct pollfd wish = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&wish, 1, FRAME_MS) <= 0) return true;
    ssize_t got = read(STDIN_FILENO, input + filled, sizeof input - filled);
    if (got <= 0) return false;
    char *line = input, *end = input + filled + got;
    for (char *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
        *newline = 0;
        take_request(line);
    }
    memmove(input, line, filled = end - line);
    return true;
}

/* Is false once the connection has ended. */
static bool run_frame(void) {
    bool connected = true, told = false;
    tandem_event e = {.size = sizeof e};
    while (tandem_poll(client, &e) == TANDEM_OK) {
        print_event(&e);
        switch (e.type) {
        case TANDEM_EVENT_DONE: take_done(&e); break;
        case TANDEM_EVENT_ROOMS: take_page(&e); break;
        case TANDEM_EVENT_RECEIVED: take_message(&e); break;
        case TANDEM_EVENT_CLOSED:
            told = true;
            forget_room();
            break;
        case TANDEM_EVENT_DISCONNECTED:
            connected = false;
            e.type = TANDEM_EVENT_CLOSED;
            if (!told) print_event(&e);
            fprintf(stderr, "%s\n", e.detail);
            break;
        }
    }
    return connected;
}

int main(int argc, char **argv) {
    tandem_options options = {.size = sizeof options, .stream_events = true};
    for (int i = 2; i + 1 < argc; i += 2) {
        if (is(argv[i], "--app")) options.app = argv[i + 1];
        if (is(argv[i], "--app-version")) options.version = argv[i + 1];
        if (is(argv[i], "--name")) options.name = argv[i + 1];
        if (is(argv[i], "--host-key")) options.host_key = argv[i + 1];
        if (is(argv[i], "--token")) options.token = argv[i + 1];
    }
    if (tandem_connect(argv[1], &options, &client)) {
        fprintf(stderr, "%s\n", tandem_last_error());
        return 1;
    }
    bool connected = true;
    while (connected && read_input()) connected = run_frame();
    tandem_unpause(client);
    while (connected && awaits_answers()) {
        tandem_wait(client, 0.02);
        connected = run_frame();
    }
    /* Requests that were on their way when the connection ended are answered too. */
    for (int i = 0; !connected && i < 1000 / FRAME_MS && read_input(); i++) run_frame();
    forget_room();
    tandem_close(client);
    return !connected;
}
