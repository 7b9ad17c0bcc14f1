package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/tandem/tandem/admin"
	"github.com/tandem/tandem/internal/config"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/wholefile"
	"github.com/tandem/tandem/server"
)

// The token file holds the token alone, so that Prometheus and curl can use it too.
const (
	adminTokenFile   = "admin.token"
	adminTokenPrefix = "tandem-admin-1-"
)

// openAdmin is the server's plug-in. Without a configured token it keeps one in the data folder.
func openAdmin(c *config.Config, log *slog.Logger) (server.Admin, error) {
	if c.AdminToken != "" {
		return admin.New(admin.Options{Token: c.AdminToken}), nil
	}
	path := filepath.Join(c.Server.Data, adminTokenFile)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		if err := errors.Join(os.MkdirAll(c.Server.Data, 0o700), os.WriteFile(path, []byte(adminTokenPrefix+rand.Text()+"\n"), 0o600)); err != nil {
			return nil, fmt.Errorf("cannot use the data folder %s: %w", c.Server.Data, err)
		}
	}
	token, err := readSecret(path)
	log.Info("the dashboard is at /admin/", "token_file", path)
	return admin.New(admin.Options{Token: token}), err
}

// An adminClient calls one node's admin API.
type adminClient struct {
	server, tokenFile, configFile, data string
	plainHTTP, asJSON                   bool

	base  *url.URL
	token string
}

func (a *adminClient) addFlags(f *pflag.FlagSet) {
	f.StringVar(&a.server, "server", "", "any node, as host:port or https://host/prefix (default: where the configuration listens, 127.0.0.1:7777)")
	f.StringVar(&a.tokenFile, "token-file", "", "a file with the admin token")
	f.StringVar(&a.configFile, "config", "", "the server's TOML file")
	f.StringVar(&a.data, "data", "", "the server's data folder (default tandem-data)")
	f.BoolVar(&a.plainHTTP, "plain-http", false, "send the token to another machine unencrypted, on a network that you trust")
	f.BoolVar(&a.asJSON, "json", false, "print JSON")
}

func (a *adminClient) open() error {
	c, err := config.Load(config.Sources{File: cmp.Or(a.configFile, os.Getenv("TANDEM_CONFIG")), Getenv: os.Getenv})
	if err != nil {
		return err
	}
	if a.base, err = adminURL(cmp.Or(a.server, c.Server.Listen), a.plainHTTP); err != nil {
		return err
	}
	if a.token = c.AdminToken; a.token == "" || a.tokenFile != "" {
		if a.token, err = readSecret(cmp.Or(a.tokenFile, filepath.Join(cmp.Or(a.data, c.Server.Data), adminTokenFile))); err != nil {
			return fmt.Errorf("there is no admin token (%w); set TANDEM_ADMIN_TOKEN, or give --token-file, --config or --data", err)
		}
	}
	return nil
}

func adminURL(address string, plainHTTP bool) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		hostPort, _, problem := pump.ParseAddress(address)
		if problem != nil {
			return nil, problem
		}
		if host, port, _ := net.SplitHostPort(hostPort); host == "" || net.ParseIP(host).IsUnspecified() {
			hostPort = net.JoinHostPort("localhost", port)
		}
		address = "http://" + hostPort
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("--server %q is no address; write it as host:port or https://host/prefix", address)
	}
	if addr, _ := netip.ParseAddr(u.Hostname()); u.Scheme == "http" && !plainHTTP && !addr.IsLoopback() && u.Hostname() != "localhost" {
		return nil, fmt.Errorf("the admin token would go to %s unencrypted; use https://, an SSH tunnel, or --plain-http", u.Host)
	}
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/admin") + "/admin"
	return u, nil
}

// call copies the answer to a request, such as "GET api/rooms", to out.
func (a *adminClient) call(ctx context.Context, route string, parameters url.Values, out io.Writer) error {
	method, path, _ := strings.Cut(route, " ")
	u := a.base.JoinPath(path)
	u.RawQuery = parameters.Encode()
	request, err := http.NewRequestWithContext(ctx, method, u.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	client := http.Client{
		Transport: &http.Transport{
			DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext, DisableKeepAlives: true,
			TLSHandshakeTimeout: 10 * time.Second, ResponseHeaderTimeout: 2 * time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("cannot reach %s: %w", a.base, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		var refusal struct{ Detail string }
		_ = json.NewDecoder(io.LimitReader(response.Body, 8<<10)).Decode(&refusal) // a proxy's page has no detail
		return errors.New(harmless(cmp.Or(refusal.Detail, fmt.Sprintf("%s answers %s", a.base, response.Status))))
	}
	_, err = io.Copy(out, response.Body)
	return err
}

// save writes the answer to a file, whole or not at all.
func (a *adminClient) save(ctx context.Context, route string, parameters url.Values, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists; move it, or name another file", path)
	}
	return wholefile.Write(path, wholefile.Secret, func(file io.Writer) error { return a.call(ctx, route, parameters, file) })
}
