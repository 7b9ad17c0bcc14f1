package natsstore

import (
	"errors"
	"net"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var errNoLeader = errors.New("NATS does not answer, or has no leader")

// The codes of JetStream's errors, from its errors.json.
const (
	codeAccountFull     jetstream.ErrorCode = 10002
	codeNoPeers         jetstream.ErrorCode = 10005
	codeNoCluster       jetstream.ErrorCode = 10008
	codeNotLeader       jetstream.ErrorCode = 10009
	codeServerFull      jetstream.ErrorCode = 10023
	codeNoMessage       jetstream.ErrorCode = 10037
	codeStorageFull     jetstream.ErrorCode = 10047
	codeStreamNameTaken jetstream.ErrorCode = 10058
	codeWrongSequence   jetstream.ErrorCode = 10071
	codeStoreFailed     jetstream.ErrorCode = 10077
	codeStreamOffline   jetstream.ErrorCode = 10118
	codeSameIDInFlight  jetstream.ErrorCode = 10158
	codeSameKeyInFlight jetstream.ErrorCode = 10164
	codeTooManyRequests jetstream.ErrorCode = 10167
)

func codeOf(err error) jetstream.ErrorCode {
	if typed, ok := errors.AsType[*jetstream.APIError](err); ok {
		return typed.ErrorCode
	}
	return 0
}

// passes reports whether err is of an election, a reconnection or a race, so that the same
// request may work in a moment.
func passes(err error) bool {
	switch codeOf(err) {
	case codeNoPeers, codeNoCluster, codeNotLeader, codeStreamNameTaken, codeStreamOffline,
		codeSameIDInFlight, codeSameKeyInFlight, codeTooManyRequests:
		return true
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || errors.Is(err, errNoLeader) || errors.Is(err, nats.ErrNoResponders) || errors.Is(err, nats.ErrReconnectBufExceeded)
}

// isFull reports whether an outside NATS has reached a limit on its storage.
func isFull(err error) bool {
	code := codeOf(err)
	if code == codeStoreFailed { // only its text tells a stream's own limit from a broken disk
		return strings.Contains(err.Error(), "maximum bytes exceeded") || strings.Contains(err.Error(), "maximum messages exceeded")
	}
	return code == codeAccountFull || code == codeServerFull || code == codeStorageFull
}
