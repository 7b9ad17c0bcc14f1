package browsertest

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// A Page is one tab, in a window of its own. Its methods fail the test on an error.
type Page struct {
	t     testing.TB
	ctx   context.Context
	close func()

	mu              sync.Mutex
	console, errors []string
}

// Open loads a page, which is closed with the test. The scripts run before its own.
// If the test fails, the page's console is logged.
func (b *Browser) Open(t testing.TB, url string, scripts ...string) *Page {
	t.Helper()
	p := &Page{t: t}
	p.ctx, p.close = chromedp.NewContext(b.ctx, chromedp.WithNewWindow(true))
	if err := chromedp.Do(p.ctx); err != nil {
		t.Fatalf("cannot open a tab: %v", err)
	}
	var listening sync.WaitGroup
	messages := chromedp.Console(p.ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil {
				p.note(message)
			}
		}
	})
	t.Cleanup(func() {
		p.close()
		if listening.Wait(); t.Failed() {
			for _, line := range p.console {
				t.Logf("%s: %s", url, line)
			}
		}
	})
	for _, script := range scripts {
		if _, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script}); err != nil {
			t.Fatal(err)
		}
	}
	p.Do(chromedp.Navigate(url))
	return p
}

func (p *Page) note(message chromedp.ConsoleMessage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.console = append(p.console, message.Text)
	if message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException {
		p.errors = append(p.errors, message.Text)
	}
}

// Errors are the console's errors and the uncaught exceptions so far.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.errors)
}

// Context is for chromedp's own functions.
func (p *Page) Context() context.Context { return p.ctx }

// Close closes the tab, as its user would.
func (p *Page) Close() { p.close() }

// Do runs actions such as chromedp.Click and chromedp.KeyEvent.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, "an action", chromedp.Steps(actions...))
}

// Eval runs JavaScript, and awaits its value. If into is not nil, it gets that value
// as if from JSON.
func (p *Page) Eval(expression string, into any) {
	p.t.Helper()
	quoted, _ := json.Marshal(expression) // a string cannot fail
	script := "(async () => JSON.stringify(await (0, eval)(" + string(quoted) + ")) ?? 'null')()"
	text := run(p, expression, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if into == nil {
		return
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		p.t.Fatalf("%s is %s: %v", expression, text, err)
	}
}

// WaitFor returns once a JavaScript expression is true. It needs no timer of the page.
func (p *Page) WaitFor(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		var holds bool
		if p.Eval("Boolean("+expression+")", &holds); holds {
			return
		}
	}
	p.t.Fatalf("%s is not true after %v", expression, patience)
}

// Screenshot writes what the tab shows to a PNG file.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	if err := os.WriteFile(path, run(p, "a screenshot", chromedp.CaptureScreenshot()), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return result
}
