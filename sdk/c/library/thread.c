//go:build cgo

/* The system's keys, unlike _Thread_local, free what a thread leaves behind. */
#include "thread.h"

#include <stdlib.h>

#include "tandem.h"

static void free_slots(void *slots) {
    for (int i = 0; slots && i < SLOTS; i++) free(((char **)slots)[i]);
    free(slots);
}

#ifdef _WIN32
#include <windows.h>
static DWORD key;
static void WINAPI at_thread_end(void *slots) { free_slots(slots); }
__attribute__((constructor)) static void make_key(void) { key = FlsAlloc(at_thread_end); }
static char **get_slots(void) { return FlsGetValue(key); }
static bool set_slots(char **slots) { return FlsSetValue(key, slots); }
#else
#include <pthread.h>
static pthread_key_t key;
__attribute__((constructor)) static void make_key(void) { pthread_key_create(&key, free_slots); }
static char **get_slots(void) { return pthread_getspecific(key); }
static bool set_slots(char **slots) { return pthread_setspecific(key, slots) == 0; }
#endif

const char *thread_keep(int slot, const char *text, size_t length) {
    char **slots = get_slots();
    if (!slots && (!(slots = calloc(SLOTS, sizeof *slots)) || !set_slots(slots))) {
        free(slots);
        return "";
    }
    free(slots[slot]);
    if (!(slots[slot] = calloc(length + 1, 1))) return "";
    if (length > 0) memcpy(slots[slot], text, length);
    return slots[slot];
}

static const char *kept(int slot) {
    char **slots = get_slots();
    return slots && slots[slot] ? slots[slot] : "";
}

EXPORTED const char *tandem_last_error(void) { return kept(SLOT_ERROR); }
EXPORTED const char *tandem_last_limit(void) { return kept(SLOT_LIMIT); }
EXPORTED double tandem_flat_status(void) { return *kept(SLOT_FLAT_STATUS); }
