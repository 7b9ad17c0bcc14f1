package front

import (
	"errors"
	"strings"
	"unicode"

	"github.com/tandem/tandem"
)

// A Notice stands in front of the menu or the game.
type Notice struct {
	// Kind is "connecting", "reconnecting", "full", "missing", "kicked", "gone" or "error".
	Kind, Heading, Detail string
	// Ways are the best first.
	Ways []Way
}

// A Way is a way on from a notice, in the words on its button.
type Way string

// The ways.
const (
	TryAgain    Way = "Try again"
	AnotherRoom Way = "Find another room"
	GoOffline   Way = "Play offline"
	ToMenu      Way = "Back to the menu"
)

// Notice has no Kind if there is none.
func (a *App) Notice() Notice {
	switch v := a.visit; {
	case a.trouble != nil:
		return *a.trouble
	case v == nil:
		return Notice{}
	case !v.playing:
		heading := map[How]string{Quick: "Finding a room", Create: "Making a room", Join: "Joining the room", Offline: "Starting"}[a.last.How]
		return Notice{"connecting", heading, pick(v.offline != nil, "The server runs inside this page.", "Connecting to "+clean(a.server(), longestLine)), []Way{ToMenu}}
	case v.client.Reconnecting():
		return Notice{"reconnecting", "Reconnecting", "The server has gone quiet. Your seat is held for about 30 seconds.", []Way{ToMenu}}
	}
	return Notice{}
}

// explain says what an error means to a player, and what can be done.
func explain(err error, wish Wish, wasPlaying bool) *Notice {
	n := &Notice{Kind: "error", Heading: "Something went wrong", Detail: detailOf(err), Ways: []Way{TryAgain}}
	withGame := func(way Way) {
		if wish.Game != nil {
			n.Ways = append(n.Ways, way)
		}
	}
	switch is := func(code tandem.Code) bool { return errors.Is(err, code) }; {
	case is(tandem.ErrRoomFull):
		n.Kind, n.Heading = "full", "That room is full"
		withGame(AnotherRoom)
	case is(tandem.ErrRoomNotFound), errors.Is(err, errNotACode):
		n.Kind, n.Heading, n.Ways = "missing", "There is no such room", nil
		n.Detail = "No room has the code “" + clean(wish.Code, longestName) + "”. A room ends soon after its last player leaves."
		withGame(AnotherRoom)
	case is(tandem.ErrKicked):
		n.Kind, n.Heading, n.Ways = "kicked", "The host removed you", nil
		withGame(AnotherRoom)
	case is(tandem.ErrRoomClosed), is(tandem.ErrWrongPassword):
		n.Heading = "That room is closed"
	case is(tandem.ErrExpired):
		n.Kind, n.Heading = "gone", "Your seat was given up"
	case is(tandem.ErrUnreachable), is(tandem.ErrClosed):
		n.Kind, n.Heading = "gone", pick(wasPlaying, "The server has gone", "The server does not answer")
		withGame(GoOffline)
	case wish.Saved != nil && !wasPlaying:
		n.Heading, n.Ways = "That save cannot be opened", nil
	case errors.Is(err, errNoSuchGame):
		n.Ways = nil
	}
	n.Ways = append(n.Ways, ToMenu)
	return n
}

func detailOf(err error) string {
	if known, ok := errors.AsType[*tandem.Error](err); ok && known.Detail != "" {
		return sentence(known.Detail)
	}
	return sentence(err.Error())
}

func sentence(text string) string {
	letters := []rune(strings.TrimSuffix(clean(text, 2*longestLine), ".") + ".")
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
