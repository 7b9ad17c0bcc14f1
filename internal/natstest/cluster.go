// Package natstest runs real NATS servers on loopback for tests, with JetStream syncing
// every write.
package natstest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Options describe a cluster. The zero value is three servers inside the test's process.
type Options struct {
	Servers int
	// Processes runs each server as a process, so that Kill is SIGKILL. Inside the test's
	// process Kill is a shutdown, in which a leader hands over.
	Processes bool
	// Config is added to each server's configuration file.
	Config string
}

// A Cluster's servers are numbered from 0. It ends with its test.
type Cluster struct {
	t       testing.TB
	options Options
	members []*member
}

// SkipUnlessAsked skips a test that waits for elections, unless TANDEM_TEST_CLUSTER is set.
func SkipUnlessAsked(t testing.TB) {
	t.Helper()
	if os.Getenv("TANDEM_TEST_CLUSTER") == "" {
		t.Skip("it waits for NATS to elect leaders; set TANDEM_TEST_CLUSTER=1 to run it")
	}
}

// Start returns once every server takes connections. They may have no leader yet.
func Start(t testing.TB, options Options) *Cluster {
	t.Helper()
	c, folder := &Cluster{t: t, options: options}, t.TempDir()
	size := cmp.Or(options.Servers, 3)
	addresses := freeAddresses(t, 2*size)
	routes := addresses[size:]
	for i := range size {
		name := fmt.Sprint("nats", i)
		path := filepath.ToSlash(filepath.Join(folder, name))
		m := &member{name: name, address: addresses[i], config: path + ".conf", log: path + ".log"}
		config := fmt.Sprintf("server_name: %s\nlisten: %q\nlog_file: %q\njetstream { store_dir: %q, sync_interval: always }\n", name, m.address, m.log, path)
		if size > 1 {
			config += fmt.Sprintf("cluster { name: test, listen: %q, routes: [\"nats://%s\"] }\n", routes[i], strings.Join(routes, `", "nats://`))
		}
		check(t, os.WriteFile(m.config, []byte(config+options.Config), 0o600))
		c.members = append(c.members, m)
	}
	t.Cleanup(func() {
		for _, m := range c.members {
			if t.Failed() {
				t.Logf("the log of %s ends:\n%s", m.name, m.lastWords())
			}
			m.kill()
		}
	})
	for i := range size {
		c.Start(i)
	}
	return c
}

func freeAddresses(t testing.TB, count int) (addresses []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// URL lists these servers, or all, with commas between them. A client that is given one
// starts there, and learns of the others.
func (c *Cluster) URL(servers ...int) string {
	var urls []string
	for i, m := range c.members {
		if len(servers) == 0 || slices.Contains(servers, i) {
			urls = append(urls, "nats://"+m.address)
		}
	}
	return strings.Join(urls, ",")
}

// Kill ends a server, and keeps its disk.
func (c *Cluster) Kill(server int) { c.members[server].kill() }

// Signal sends a signal, such as SIGSTOP, to a server that is a process.
func (c *Cluster) Signal(server int, signal os.Signal) {
	c.t.Helper()
	check(c.t, c.members[server].process.Process.Signal(signal))
}

// Start runs a killed server again, and returns once it takes connections.
func (c *Cluster) Start(server int) {
	c.t.Helper()
	m := c.members[server]
	m.start(c.t, c.options.Processes)
	c.await(m.name+" to listen", func(context.Context) error {
		conn, err := net.Dial("tcp", m.address)
		if err == nil {
			conn.Close()
		}
		return err
	})
}

// Leader waits until a running server leads a stream, such as "tandem_directory", and returns it.
func (c *Cluster) Leader(stream string) (server int) {
	c.t.Helper()
	c.inspect(stream, "a leader", func(cluster *jetstream.ClusterInfo) bool {
		server = slices.IndexFunc(c.members, func(m *member) bool { return m.name == cluster.Leader && m.running() })
		return server >= 0
	})
	return server
}

// AwaitReplicas waits until every replica of a stream is up to date, so that another may die.
func (c *Cluster) AwaitReplicas(stream string) {
	c.t.Helper()
	c.inspect(stream, "the replicas", func(cluster *jetstream.ClusterInfo) bool {
		return cluster.Leader != "" && !slices.ContainsFunc(cluster.Replicas, func(p *jetstream.PeerInfo) bool { return !p.Current })
	})
}

func (c *Cluster) inspect(name, wanted string, ready func(*jetstream.ClusterInfo) bool) {
	c.t.Helper()
	c.await(wanted+" of "+name, func(ctx context.Context) error {
		conn, err := nats.Connect(c.URL())
		if err != nil {
			return err
		}
		defer conn.Close()
		js, err := jetstream.New(conn)
		if err != nil {
			return err
		}
		stream, err := js.Stream(ctx, name)
		if err != nil {
			return err
		}
		if cluster := stream.CachedInfo().Cluster; cluster == nil || !ready(cluster) {
			return fmt.Errorf("its state is %+v", cluster)
		}
		return nil
	})
}

func (c *Cluster) await(what string, try func(context.Context) error) {
	c.t.Helper()
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(c.t.Context(), time.Second)
		err := try(ctx)
		if cancel(); err == nil {
			return
		}
		if time.Since(began) > 40*time.Second {
			c.t.Fatalf("gave up waiting for %s: %v", what, err)
		}
	}
}
