package natsstore

import (
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// drift names a setting in which a stream has left what the store relies on, if there is one.
func drift(found, made jetstream.StreamConfig) (setting string) {
	dropsOld := found.Discard == jetstream.DiscardOld
	switch {
	case !slices.Equal(found.Subjects, made.Subjects):
		return "subjects"
	case found.Storage != made.Storage:
		return "storage"
	case found.Retention != made.Retention:
		return "retention"
	case found.MaxAge > 0:
		return "max_age"
	case found.MaxBytes > 0 && dropsOld:
		return "max_bytes"
	case found.MaxMsgs > 0 && dropsOld:
		return "max_msgs"
	case (found.MaxMsgsPerSubject == 1) != (made.MaxMsgsPerSubject == 1):
		return "max_msgs_per_subject"
	case found.MaxMsgSize > 0 && found.MaxMsgSize < minPayload:
		return "max_msg_size"
	case found.Duplicates < made.Duplicates:
		return "duplicate_window"
	case found.NoAck:
		return "no_ack"
	case !found.AllowDirect:
		return "allow_direct"
	case made.AllowRollup && !found.AllowRollup:
		return "allow_rollup_hdrs"
	case found.DenyPurge:
		return "deny_purge"
	case made.RePublish != nil && (found.RePublish == nil || *found.RePublish != *made.RePublish):
		return "republish"
	}
	return ""
}
