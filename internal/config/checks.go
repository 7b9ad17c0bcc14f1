package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/pump"
	"github.com/tandem/tandem/internal/websock"
)

var hostName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*\.?$`)

func isHost(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || hostName.MatchString(host)
}

func listenAddress(s string) error {
	host, port, _ := net.SplitHostPort(s) // an error leaves no port
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || host != "" && !isHost(host) {
		return fmt.Errorf("%q is not host:port, as in 0.0.0.0:7777", s)
	}
	return nil
}

func publicAddress(s string) error {
	hostPort, pin, problem := pump.ParseAddress(s)
	host, _, _ := net.SplitHostPort(hostPort)
	if problem != nil || pin != nil || strings.HasPrefix(s, ":") || isWildcard(host) || !isHost(host) {
		return fmt.Errorf("%q is not a host:port that players can reach, as in play.example.com:7777", s)
	}
	return nil
}

func httpsURL(s string) error {
	if u, err := url.Parse(s); err != nil || u.Scheme != "https" || !isHost(u.Hostname()) || u.User != nil {
		return fmt.Errorf("%q is not an https:// URL", s)
	}
	return nil
}

func publicURL(s string) error {
	if !strings.Contains(s, "://") || strings.ContainsAny(s, "?#") || serverAddress(s) != nil {
		return fmt.Errorf("%q is not https://host/prefix, wss://host/prefix or ws://host/prefix", s)
	}
	return nil
}

func serverAddress(s string) error {
	if _, problem := pump.ParseTarget(s, pump.BestTransport); problem != nil {
		return errors.New(problem.Detail)
	}
	return nil
}

func domain(s string) error {
	if _, err := netip.ParseAddr(s); err == nil || !hostName.MatchString(s) || !strings.Contains(strings.TrimSuffix(s, "."), ".") {
		return fmt.Errorf("%q is not a domain name; write only the name, as in play.example.com", s)
	}
	return nil
}

// natsURLs does not repeat the text, which may hold a password.
func natsURLs(s string) error {
	for _, one := range splitList(s) {
		if !strings.Contains(one, "://") {
			one = "nats://" + one
		}
		if u, err := url.Parse(one); err != nil || !isHost(u.Hostname()) || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) {
			return errors.New("it must be URLs such as nats://10.0.0.1:4222, with commas between them")
		}
	}
	return nil
}

func word(s string) error {
	if !bareKey.MatchString(s) {
		return fmt.Errorf("%q has more than letters, digits, - and _", s)
	}
	return nil
}

func origin(s string) error {
	_, err := websock.ParseOrigins([]string{s})
	return err
}

func proxy(s string) error {
	_, err := websock.ParseProxies([]string{s})
	return err
}

func nameOf(what string) check {
	return func(s string) error {
		if problem := name.Check(limits.Defaults(), what, s); problem != nil {
			return errors.New(problem.Detail)
		}
		return nil
	}
}

var (
	regionName = nameOf("region's name")
	appName    = nameOf("app's id")
)

func atLeast(bytes int) check {
	return func(s string) error {
		if len(s) < bytes {
			return fmt.Errorf("it has %d characters, and needs at least %d; `openssl rand -hex 32` makes a good one", len(s), bytes)
		}
		return nil
	}
}

func oneOf(choices ...string) check {
	return func(s string) error {
		if !slices.Contains(choices, s) {
			return fmt.Errorf("%q is not one of %s", s, strings.Join(choices, ", "))
		}
		return nil
	}
}
