package front

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/tandem/tandem"
)

// An address is what the page's URL asks for.
type address struct {
	page url.URL
	// server is for tandem.Connect.
	server    string
	transport tandem.Transport
	brief     bool
	// room is a code to join at once.
	room string
}

var transports = map[string]tandem.Transport{
	"": tandem.BestTransport, "websocket": tandem.WebSocketOnly, "webtransport": tandem.WebTransportOnly,
}

// parseAddress returns what it could understand, beside any error.
func parseAddress(location string) (address, error) {
	page, err := url.Parse(location)
	if err != nil {
		return address{}, err
	}
	query := page.Query()
	a := address{page: *page, server: query.Get("server"), brief: query.Has("brief"), room: query.Get("room")}
	switch {
	case a.server != "":
	case page.Scheme == "https": // such a page may not open ws://
		a.server = "wss://" + page.Host + page.Path[:strings.LastIndexByte(page.Path, '/')+1]
	default:
		a.server = strings.TrimSuffix(page.Host, ":"+page.Port()) + ":" + cmp.Or(page.Port(), "80")
	}
	var known bool
	if a.transport, known = transports[query.Get("via")]; !known {
		return a, fmt.Errorf("there is no transport %q; write ?via=websocket or ?via=webtransport", clean(query.Get("via"), longestName))
	}
	return a, nil
}

// to is the page's URL for a room, or for the menu if there is no code. It leaves out the given parameters.
func (a address) to(code string, without ...string) string {
	page, query := a.page, a.page.Query()
	for _, name := range append(without, "room") {
		query.Del(name)
	}
	if code != "" {
		query.Set("room", code)
	}
	page.RawQuery, page.Fragment = query.Encode(), ""
	return page.String()
}

// codeIn takes a code as it was typed, or from a link that was pasted.
func codeIn(typed string) string {
	typed = strings.TrimSpace(typed)
	if link, err := url.Parse(typed); err == nil && link.Query().Has("room") {
		return link.Query().Get("room")
	}
	return typed
}
