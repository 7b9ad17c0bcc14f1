package websock

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Origins are the sites whose pages may connect, beside the server's own.
type Origins struct{ patterns []origin }

// An origin's empty scheme matches any. So does "*" as its port or its host, and
// a host that starts with "*." matches every name below.
type origin struct{ scheme, host, port string }

// ParseOrigins reads entries such as "https://game.example", "*.itch.zone",
// "localhost:*" and "*". With none, pages from a loopback address are allowed.
func ParseOrigins(entries []string) (Origins, error) {
	var o Origins
	for _, entry := range entries {
		text, anyPort := strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(entry), "/"), ":*")
		if !strings.Contains(text, "://") {
			text = "//" + text
		}
		pattern, ok := parseOrigin(text)
		if !ok || pattern.host != "*" && strings.Contains(strings.TrimPrefix(pattern.host, "*."), "*") {
			return Origins{}, fmt.Errorf("%q is not an origin; write it as https://game.example, *.game.example, localhost:* or *", entry)
		}
		if anyPort || text == "//*" {
			pattern.port = "*"
		}
		o.patterns = append(o.patterns, pattern)
	}
	return o, nil
}

func parseOrigin(text string) (o origin, ok bool) {
	u, err := url.Parse(strings.ToLower(text))
	if err != nil || u.Hostname() == "" || u.Path != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return origin{}, false
	}
	return origin{u.Scheme, u.Hostname(), u.Port()}, true
}

// Admit reports whether a request's page may connect, and answers it if not.
func (o Origins) Admit(w http.ResponseWriter, r *http.Request) bool {
	page := r.Header.Get("Origin")
	allowed := o.Allow(page, r.Host)
	if !allowed {
		http.Error(w, fmt.Sprintf("pages from %q may not connect; add that to the server's origins setting", page), http.StatusForbidden)
	}
	return allowed
}

// Allow judges a request by its Origin and Host headers.
func (o Origins) Allow(header, host string) bool {
	if header == "" || slices.Contains(o.patterns, origin{host: "*", port: "*"}) {
		return true
	}
	page, ok := parseOrigin(header)
	if !ok {
		return false
	}
	if own, ok := parseOrigin("//" + host); ok && !strings.Contains(host, "*") && own.matches(page) {
		return true
	}
	if len(o.patterns) == 0 {
		addr, _ := netip.ParseAddr(page.host)
		return page.host == "localhost" || addr.IsLoopback()
	}
	return slices.ContainsFunc(o.patterns, func(pattern origin) bool { return pattern.matches(page) })
}

func (o origin) matches(page origin) bool {
	below, wild := strings.CutPrefix(o.host, "*")
	return (o.scheme == "" || o.scheme == page.scheme) &&
		(o.host == page.host || wild && strings.HasSuffix(page.host, below)) &&
		(o.port == "*" || spelledOut(o.port, page.scheme) == spelledOut(page.port, page.scheme))
}

func spelledOut(port, scheme string) string {
	switch {
	case port == "" && scheme == "http":
		return "80"
	case port == "" && scheme == "https":
		return "443"
	}
	return port
}
