// Package doctor tries each way to a server, as players' clients would, and names the
// fix for each that fails.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/pump"
)

// Options say who the doctor joins as, and how long it waits.
type Options struct {
	App, Token string
	// Patience is how long each check waits. Zero is 4 s.
	Patience time.Duration
	// Resolve is pump.Resolve if it is nil.
	Resolve func(ctx context.Context, hostPort string) ([]netip.AddrPort, error)
}

// A Status is how a check went.
type Status string

// Only Failed means that some players are turned away, or get a worse connection.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

func passed(check, format string, args ...any) Finding {
	return Finding{Check: check, Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func skipped(check, why string) Finding { return Finding{Check: check, Status: Skipped, Detail: why} }

func failed(check string, what any, fix string, args ...any) Finding {
	// A client's errors end in general advice, and the doctor has better.
	detail, _, _ := strings.Cut(fmt.Sprint(what), "; ")
	return Finding{Check: check, Status: Failed, Detail: detail, Fix: fmt.Sprintf(fix, args...)}
}

// An exam is one run, and what it has learned.
type exam struct {
	Options
	ctx        context.Context
	address    string
	target     pump.Target
	webSocket  *url.URL
	host, port string
	// speaksHTTP is set if the server's own HTTP answered, and server once it has described itself.
	speaksHTTP bool
	server     *info.Info
	findings   []Finding
}

// Examine returns an error only for an address that is not one.
func Examine(ctx context.Context, address string, options Options) ([]Finding, error) {
	target, problem := pump.ParseTarget(address, pump.BestTransport)
	if problem != nil {
		return nil, problem
	}
	e := &exam{Options: options, ctx: ctx, address: strings.TrimSpace(address), target: target}
	e.Patience = cmp.Or(e.Patience, 4*time.Second)
	if e.Resolve == nil {
		e.Resolve = pump.Resolve
	}
	e.host, e.port, _ = net.SplitHostPort(target.HostPort) // ParseTarget has made both
	e.webSocket, _ = url.Parse(target.WebSocket)
	e.run()
	return e.findings, ctx.Err()
}

// run stops where every later check would fail for the same cause.
func (e *exam) run() {
	if !e.note(e.checkName()) {
		return
	}
	if e.note(e.checkTCP()) && e.note(e.checkTLS()) && (e.note(e.checkHealth()) || e.speaksHTTP) {
		if !e.note(e.checkProtocol()) || !e.note(e.checkKey()) {
			return
		}
	}
	transports := together(e.checkUDP, e.checkWebSocket, e.checkWebTransport)
	e.findings = append(e.findings, transports...)
	if slices.ContainsFunc(transports[:2], func(f Finding) bool { return f.Status == OK }) {
		joined, told := e.checkJoin()
		e.note(joined)
		e.findings = append(append(e.findings, together(e.advertised()...)...), told...)
	}
}

func (e *exam) note(f Finding) (goOn bool) {
	e.findings = append(e.findings, f)
	return f.Status != Failed
}

func together(checks ...func() Finding) []Finding {
	findings := make([]Finding, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() { findings[i] = check() })
	}
	running.Wait()
	return findings
}

func (e *exam) patiently() (context.Context, func()) { return context.WithTimeout(e.ctx, e.Patience) }

func (e *exam) secure() bool { return e.webSocket.Scheme == "wss" }

// direct is for host:port, which leads to the server itself and not to a proxy.
func (e *exam) direct() bool { return e.target.Encrypt }
