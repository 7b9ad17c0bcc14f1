package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/browsertest"
)

func TestMistakesInTheFlagsAreExplainedBeforeAnythingIsBuilt(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	for want, o := range map[string]options{
		"pick a free port": {listen: busy.Addr().String()},
		"is not host:port": {listen: "7770"},
		"there are race":   {listen: "127.0.0.1:0", headlessHost: "chess"},
	} {
		var out strings.Builder
		if err := run(t.Context(), o, &out); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("%+v printed %q and gave %v", o, &out, err)
		}
	}
}

func TestAFriendIsGivenTheAddressesOnTheNetwork(t *testing.T) {
	var interfaces []net.Addr
	for _, ip := range []string{"127.0.0.1", "192.168.1.20", "169.254.3.4", "fe80::1"} {
		interfaces = append(interfaces, &net.IPNet{IP: net.ParseIP(ip), Mask: net.CIDRMask(120, 128)})
	}
	here, others := reachableAt(netip.MustParseAddrPort("[::]:7770"), interfaces)
	if here.String() != "127.0.0.1:7770" || !slices.Equal(others, []netip.AddrPort{netip.MustParseAddrPort("192.168.1.20:7770")}) {
		t.Errorf("it is at %v and %v", here, others)
	}
	if _, others := reachableAt(here, interfaces); others != nil {
		t.Errorf("a server on loopback is at %v", others)
	}
}

func TestFilesAreServedCompressedAndOnlyOnce(t *testing.T) {
	s, content := newSite(), strings.Repeat("wasm", 1000)
	s.add("arcade.wasm", []byte(content))
	close(s.built)
	get := func(path string, header http.Header) *httptest.ResponseRecorder {
		request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header = header
		s.ServeHTTP(response, request)
		return response
	}
	packed := get("/arcade.wasm", http.Header{"Accept-Encoding": {"gzip"}})
	if header := packed.Header(); header.Get("Content-Encoding") != "gzip" || header.Get("Content-Type") != "application/wasm" || packed.Body.Len() > 100 {
		t.Errorf("%d bytes came with %v", packed.Body.Len(), header)
	}
	again := get("/arcade.wasm", http.Header{"Accept-Encoding": {"gzip"}, "If-None-Match": {packed.Header().Get("ETag")}})
	if plain, other := get("/arcade.wasm", nil), get("/../go.mod", nil); again.Code != http.StatusNotModified || plain.Body.String() != content || other.Code != http.StatusNotFound {
		t.Errorf("asking again gives %d, without gzip %d bytes, and for another file %d", again.Code, plain.Body.Len(), other.Code)
	}
}

func TestTheCommandServesFromAnyFolderAndEndsOnCtrlC(t *testing.T) {
	browsertest.SkipUnlessWanted(t)
	program := filepath.Join(t.TempDir(), "arcade")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	command := exec.CommandContext(t.Context(), program, "--listen", "127.0.0.1:0", "--brief", "--headless-host", "race")
	command.Dir, command.Stderr = "../../docs", complaints{t}
	out, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	var address string
	for lines := bufio.NewScanner(out); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "Play at")
	}
	if address == "" {
		t.Fatalf("it ended with no address: %v", command.Wait())
	}

	ada := (&hall{t: t, browser: browsertest.Start(t)}).open("Ada", strings.TrimSpace(address))
	ada.mayComplain = true
	ada.click("#card-race .primary")
	ada.until("she is among bots, and no player is host", func(s state) bool { return s.has(botName) && s.host() == "" })

	must(t, command.Process.Signal(os.Interrupt))
	_, _ = io.Copy(io.Discard, out)
	must(t, command.Wait())
	ada.shows("#notice h2", "The server has gone")
}
