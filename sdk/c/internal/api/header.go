// Code generated from tandem.h by internal/glue. DO NOT EDIT.

package api

import "time"

const (
	StatusOK             Status = 0
	StatusNone           Status = 1
	StatusBadHandle      Status = 2
	StatusBusy           Status = 3
	StatusInternal       Status = 4
	StatusBadRequest     Status = 10
	StatusBadValue       Status = 11
	StatusBanned         Status = 12
	StatusClosed         Status = 13
	StatusConflict       Status = 14
	StatusExpired        Status = 15
	StatusKicked         Status = 16
	StatusLimitReached   Status = 17
	StatusNotFound       Status = 18
	StatusNotHost        Status = 19
	StatusNotInRoom      Status = 20
	StatusNotOwner       Status = 21
	StatusOldRound       Status = 22
	StatusOutOfRange     Status = 23
	StatusOutcomeUnknown Status = 24
	StatusProtocolError  Status = 25
	StatusRoomClosed     Status = 26
	StatusRoomExists     Status = 27
	StatusRoomFull       Status = 28
	StatusRoomNotFound   Status = 29
	StatusTaken          Status = 30
	StatusTooLarge       Status = 31
	StatusUnauthorized   Status = 32
	StatusUnavailable    Status = 33
	StatusUnreachable    Status = 34
	StatusWrongKey       Status = 35
	StatusWrongPassword  Status = 36
	StatusWrongProtocol  Status = 37
	StatusWrongVersion   Status = 38
	StatusUnknown        Status = 99
	KeySize                     = 44
	MaxDatagram                 = 65536
	MaxFresh                    = 1000
)

var statusNames = map[Status]string{
	0:  "ok",
	1:  "none",
	2:  "bad_handle",
	3:  "busy",
	4:  "internal",
	10: "bad_request",
	11: "bad_value",
	12: "banned",
	13: "closed",
	14: "conflict",
	15: "expired",
	16: "kicked",
	17: "limit_reached",
	18: "not_found",
	19: "not_host",
	20: "not_in_room",
	21: "not_owner",
	22: "old_round",
	23: "out_of_range",
	24: "outcome_unknown",
	25: "protocol_error",
	26: "room_closed",
	27: "room_exists",
	28: "room_full",
	29: "room_not_found",
	30: "taken",
	31: "too_large",
	32: "unauthorized",
	33: "unavailable",
	34: "unreachable",
	35: "wrong_key",
	36: "wrong_password",
	37: "wrong_protocol",
	38: "wrong_version",
	99: "unknown",
}

type LinkStats struct {
	Silence         time.Duration `c:"silence"`
	RoundTrip       time.Duration `c:"round_trip"`
	Jitter          time.Duration `c:"jitter"`
	Loss            float64       `c:"loss"`
	BytesSent       uint64        `c:"bytes_sent"`
	BytesReceived   uint64        `c:"bytes_received"`
	PacketsSent     uint64        `c:"packets_sent"`
	PacketsReceived uint64        `c:"packets_received"`
	Dropped         uint64        `c:"dropped"`
	Unsent          uint64        `c:"unsent"`
	Unacked         uint64        `c:"unacked"`
}

// functions lists what FlatCall can call: all that take no buffer.
func functions() map[string]any {
	return map[string]any{
		"live_handles":    LiveHandles,
		"link_dial":       LinkDial,
		"link_state":      LinkState,
		"link_key":        LinkKey,
		"link_write":      LinkWrite,
		"link_send":       LinkSend,
		"link_send_fresh": LinkSendFresh,
		"link_next_lost":  LinkNextLost,
		"link_flush":      LinkFlush,
		"link_wait":       LinkWait,
		"link_get_stats":  LinkGetStats,
		"link_close":      LinkClose,
	}
}
