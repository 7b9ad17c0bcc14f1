package admin

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/server"
)

func TestNoRouteWorksWithoutTheToken(t *testing.T) {
	node := start(t, server.Options{TrustedProxies: []string{"127.0.0.1"}})
	var callers int
	for pattern := range node.service.routes() {
		callers++
		from := fmt.Sprint("192.0.2.", callers)
		for _, prefix := range []string{" /admin", " /games/rt/admin"} {
			request := strings.Replace(strings.Replace(pattern, " ", prefix, 1), "{name}", "heap", 1)
			for _, given := range []string{"", "Bearer", "Bearer " + token[1:], "Bearer " + token + "x", "Basic " + token, token} {
				if status, body := node.send(request+"?token="+token, "Authorization", given, "X-Forwarded-For", from); status != http.StatusUnauthorized {
					t.Errorf("%s with %q: %d %.100s", request, given, status, body)
				}
			}
			// The parameter keeps it from acting, and only a route that was reached refuses it.
			if _, body := node.send(request+"?limit=x", "Authorization", "Bearer "+token); !strings.Contains(body, "whole number") {
				t.Errorf("%s with the token: %.100s", request, body)
			}
		}
	}
}

func TestTheLoginPageIsOpenAlsoBehindAPrefix(t *testing.T) {
	node := start(t, server.Options{})
	if status, body := node.send("GET /games/rt/admin"); status != http.StatusOK || !strings.Contains(body, "Admin token") {
		t.Errorf("%d %.100s", status, body)
	}
	files, _ := fs.Glob(dashboard, "web/*")
	for _, file := range files {
		if pageTypes[path.Ext(file)] == "" {
			t.Errorf("%s has no type", file)
		}
	}
}

func TestAnAddressThatGuessesMustWait(t *testing.T) {
	g, guesser := newGuard(token), netip.MustParseAddr("192.0.2.1")
	right, wrong := http.Header{"Authorization": {"Bearer " + token}}, http.Header{"Authorization": {"Bearer guess"}}
	var tried int
	for range 100 {
		if g.check(0, guesser, wrong).Code == fault.Unauthorized {
			tried++
		}
	}
	if tried > 11 || g.check(0, guesser, right) == nil {
		t.Errorf("%d guesses were tried, and then the right one gave %v", tried, g.check(0, guesser, right))
	}
	if g.check(0, guesser.Next(), right) != nil || g.check(10*time.Second, guesser, right) != nil {
		t.Error("another address, or the same one later, is kept out")
	}
}

func TestAServerDoesNotStartWithAWeakToken(t *testing.T) {
	if _, err := server.Start(server.Options{Admin: New(Options{})}); err == nil || !strings.Contains(err.Error(), "at least 16") {
		t.Error(err)
	}
}

func FuzzQuery(f *testing.F) {
	f.Add("app=race&limit=5&reason=be+kind")
	f.Fuzz(func(t *testing.T, form string) {
		request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(form))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if q, err := readQuery(request); err == nil && (q.limit() < 1 || q.limit() > mostRows || len(q["reason"]) > longestParameter) {
			t.Errorf("%q gives %v", form, q)
		}
	})
}
