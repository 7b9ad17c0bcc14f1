// Package browsertest runs tests in headless Chromium, which can reach only this
// machine's loopback address. They run with TANDEM_TEST_BROWSER=1, and skip without.
package browsertest

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// InsecureHost is a name for 127.0.0.1 whose pages are no secure context, like those
// from an address on a LAN.
const InsecureHost = "lan.test"

// patience is how long anything may take, on a busy machine too.
const patience = time.Minute

// SkipUnlessWanted skips a test that needs a browser, unless those were asked for.
func SkipUnlessWanted(t testing.TB) {
	t.Helper()
	if os.Getenv("TANDEM_TEST_BROWSER") != "1" {
		t.Skip("it needs Chromium; set TANDEM_TEST_BROWSER=1 to run it")
	}
}

// A Browser is one Chromium with a temporary profile.
type Browser struct{ ctx context.Context }

// Start starts a browser, which ends with the test.
func Start(t testing.TB) *Browser {
	t.Helper()
	SkipUnlessWanted(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("host-resolver-rules", "MAP "+InsecureHost+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.WindowSize(1280, 720),
		chromedp.StartTimeout(patience),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // if it does not end in good order, it is killed
		cancel()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("cannot start Chromium: %v", err)
	}
	return &Browser{ctx}
}
