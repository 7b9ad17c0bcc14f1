package admin

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const token = "the-admin-token-of-the-tests"

var motto = tandem.RoomProperty[string]("motto")

// A rig is a node with the plug-in.
type rig struct {
	*server.Server
	t       *testing.T
	service *service
}

func start(t *testing.T, options server.Options) rig {
	options.Listen, options.Loops, options.Admin = "127.0.0.1:0", 2, New(Options{Token: token})
	srv, err := server.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return rig{srv, t, options.Admin.(*service)}
}

// send makes a request, such as "GET /admin/api/rooms", with pairs of headers.
func (r rig) send(request string, headers ...string) (status int, body string) {
	r.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	made, _ := http.NewRequest(method, "http://"+r.Addr()+path, nil)
	for i := 0; i < len(headers); i += 2 {
		made.Header.Set(headers[i], headers[i+1])
	}
	made.Close = true
	response, err := http.DefaultClient.Do(made)
	if err != nil {
		r.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// ask makes a request below /admin with the token, and requires texts in the answer.
func (r rig) ask(request string, wanted ...string) string {
	r.t.Helper()
	_, body := r.send(strings.Replace(request, " ", " /admin", 1), "Authorization", "Bearer "+token)
	for _, want := range wanted {
		if !strings.Contains(body, want) {
			r.t.Fatalf("%s: no %s in %.1000s", request, want, body)
		}
	}
	return body
}

func field(body, name string) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(body), &fields)
	return string(fields[name])
}

func (r rig) join(options tandem.Options, name string, settings tandem.RoomOptions) (*tandem.Client, *tandem.Room) {
	r.t.Helper()
	client := tandem.Connect(r.Addr(), options)
	r.t.Cleanup(client.Close)
	room, err := client.JoinOrCreate(name, settings).Wait(patience(r.t))
	if err != nil {
		r.t.Fatal(err)
	}
	return client, room
}

func patience(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// until polls the clients meanwhile.
func until(t *testing.T, done func() bool, clients ...*tandem.Client) {
	t.Helper()
	for ctx := patience(t); !done(); time.Sleep(5 * time.Millisecond) {
		check(t, ctx.Err())
		for _, client := range clients {
			client.Poll()
		}
	}
}
