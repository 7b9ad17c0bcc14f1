/* Text that each thread has its own copy of. */
#include <stddef.h>

enum { SLOT_ERROR, SLOT_LIMIT, SLOT_FLAT, SLOT_FLAT_STATUS, SLOTS };

/* Replaces a slot with a copy, and returns it; or "" if there is no memory. */
const char *thread_keep(int slot, const char *text, size_t length);

/* Marks the functions of tandem.h that are written in C. cgo marks its own. */
#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif
