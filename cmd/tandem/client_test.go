package main

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/server"
)

func TestClientCommand(t *testing.T) {
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0", Loops: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	other, err := server.Start(server.Options{Loops: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()

	const script = `{"id":1,"op":"quick"}` + "\n" + `{"id":2,"op":"state"}`
	wrongPin := srv.Addr() + "#" + other.Key()
	for name, c := range map[string]struct {
		args                   []string
		input, output, failure string
	}{
		"over a link":           {args: []string{srv.Addr() + "#" + srv.Key(), "--name", "Ada", "--link", "lan"}, input: script, output: `"name":"Ada","away":false`},
		"wrong pin":             {args: []string{wrongPin}, input: script, output: `{"id":2,"ok":false,"error":"wrong_key"`, failure: "key"},
		"wrong pin, no input":   {args: []string{wrongPin}, output: `{"event":"closed","error":"wrong_key"`, failure: "key"},
		"websocket over a link": {args: []string{srv.Addr(), "--via", "websocket", "--link", "lan"}, input: script, output: `"away":false`},
		"a URL over a link":     {args: []string{"ws://" + srv.Addr() + "/rt/#" + srv.Key(), "--link", "lan"}, input: script, output: `"away":false`},
		"a URL over UDP":        {args: []string{"ws://" + srv.Addr(), "--via", "udp"}, failure: "cannot be reached over UDP"},
		"no transport":          {args: []string{srv.Addr(), "--via", "pigeon"}, failure: "use udp or websocket"},
	} {
		t.Run(name, func(t *testing.T) {
			var output strings.Builder
			cmd := rootCommand()
			cmd.SetArgs(append([]string{"client"}, c.args...))
			cmd.SetIn(strings.NewReader(c.input))
			cmd.SetOut(&output)
			err := cmd.ExecuteContext(t.Context())
			if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("it ended with %v", err)
			}
			if !strings.Contains(output.String(), c.output) {
				t.Errorf("it printed\n%s", &output)
			}
		})
	}
}
