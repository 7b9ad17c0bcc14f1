// Package discovery is how a finder and the servers on its network learn of each other:
// the two packets, who is answered, and the list. It has no sockets and no clock.
//
//	query   version "tdm" 'Q' token app appVersion padding
//	answer  version "tdm" 'A' token id key port rooms players name appVersion
//
// docs/protocol-lan.md is the specification.
package discovery

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/wire"
)

const (
	queryHeader  = "\x01tdmQ"
	answerHeader = "\x01tdmA"
	// querySize is more than the longest answer, so a forged query gains its sender nothing.
	querySize      = 600
	mostCharacters = 64
)

// A token ties an answer to a round of queries, which only the network that heard them knows.
type token uint64

type query struct {
	token        token
	app, version string
}

func (q *query) layout(c *wire.Codec) {
	wire.Fixed(c, &q.token)
	text(c, &q.app)
	text(c, &q.version)
}

func (q *query) encode() []byte {
	packet := wire.Encode([]byte(queryHeader), q.layout)
	return append(packet, make([]byte, querySize-len(packet))...)
}

// An Advert is what a server says of itself.
type Advert struct {
	// ID is random, and the same at each of the server's addresses.
	ID             uint64
	Key            udp.PublicKey
	Port           int
	Rooms, Players int
	Name, Version  string
}

type answer struct {
	token token
	Advert
}

func (a *answer) layout(c *wire.Codec) {
	wire.Fixed(c, &a.token)
	wire.Fixed(c, &a.ID)
	key := a.Key[:]
	c.Bytes(&key)
	c.Require(len(key) == len(a.Key))
	copy(a.Key[:], key)
	wire.Uint(c, &a.Port)
	wire.Uint(c, &a.Rooms)
	wire.Uint(c, &a.Players)
	c.Require(a.Port > 0 && a.Port <= math.MaxUint16 && max(a.Rooms, a.Players) <= math.MaxInt32)
	text(c, &a.Name)
	text(c, &a.Version)
}

func (a *answer) encode() []byte { return wire.Encode([]byte(answerHeader), a.layout) }

func decode(packet []byte, header string, layout func(*wire.Codec)) bool {
	body, ok := bytes.CutPrefix(packet, []byte(header))
	return ok && wire.Decode(body, layout) == nil
}

func text(c *wire.Codec, s *string) {
	c.Text(s)
	c.Require(isText(*s))
}

func isText(s string) bool {
	return utf8.RuneCountInString(s) <= mostCharacters && utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl)
}

// CheckText refuses a name, an app or a version that the packets cannot carry.
func CheckText(s string) error {
	if !isText(s) {
		return fmt.Errorf("%q must be UTF-8 of at most %d characters, with no control character", s, mostCharacters)
	}
	return nil
}

// forDisplay drops what would let a stranger's text reorder or break the line that it is shown in.
func forDisplay(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return -1
		}
		return r
	}, s)
}
