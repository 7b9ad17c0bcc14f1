//go:build cgo

// Code generated from tandem.h by internal/glue. DO NOT EDIT.

#include "tandem.h"
#include "thread.h"

EXPORTED const char *tandem_status_name(tandem_status status) {
    switch (status) {
    case TANDEM_OK: return "ok";
    case TANDEM_NONE: return "none";
    case TANDEM_BAD_HANDLE: return "bad_handle";
    case TANDEM_BUSY: return "busy";
    case TANDEM_INTERNAL: return "internal";
    case TANDEM_BAD_REQUEST: return "bad_request";
    case TANDEM_BAD_VALUE: return "bad_value";
    case TANDEM_BANNED: return "banned";
    case TANDEM_CLOSED: return "closed";
    case TANDEM_CONFLICT: return "conflict";
    case TANDEM_EXPIRED: return "expired";
    case TANDEM_KICKED: return "kicked";
    case TANDEM_LIMIT_REACHED: return "limit_reached";
    case TANDEM_NOT_FOUND: return "not_found";
    case TANDEM_NOT_HOST: return "not_host";
    case TANDEM_NOT_IN_ROOM: return "not_in_room";
    case TANDEM_NOT_OWNER: return "not_owner";
    case TANDEM_OLD_ROUND: return "old_round";
    case TANDEM_OUT_OF_RANGE: return "out_of_range";
    case TANDEM_OUTCOME_UNKNOWN: return "outcome_unknown";
    case TANDEM_PROTOCOL_ERROR: return "protocol_error";
    case TANDEM_ROOM_CLOSED: return "room_closed";
    case TANDEM_ROOM_EXISTS: return "room_exists";
    case TANDEM_ROOM_FULL: return "room_full";
    case TANDEM_ROOM_NOT_FOUND: return "room_not_found";
    case TANDEM_TAKEN: return "taken";
    case TANDEM_TOO_LARGE: return "too_large";
    case TANDEM_UNAUTHORIZED: return "unauthorized";
    case TANDEM_UNAVAILABLE: return "unavailable";
    case TANDEM_UNREACHABLE: return "unreachable";
    case TANDEM_WRONG_KEY: return "wrong_key";
    case TANDEM_WRONG_PASSWORD: return "wrong_password";
    case TANDEM_WRONG_PROTOCOL: return "wrong_protocol";
    case TANDEM_WRONG_VERSION: return "wrong_version";
    case TANDEM_UNKNOWN: return "unknown";
    }
    return "unknown";
}
