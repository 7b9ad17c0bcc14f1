package api

import (
	"cmp"
	"math"
	"net/netip"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/lan"
)

// A Finder is a lan.Finder whose list holds still between polls, so that C can index it.
type Finder struct {
	registration
	finder  *lan.Finder
	servers []lan.Server
}

func (*Finder) kind() string { return "finder" }

func lanPort(port int) (uint16, error) {
	if port < 0 || port > math.MaxUint16 {
		return 0, badRequest("the LAN port %d is not from 0 to 65535", port)
	}
	return uint16(port), nil
}

func FinderStart(o FinderOptions) (Handle, error) {
	port, err := lanPort(o.Port)
	options := lan.Options{App: o.App, Version: o.Version, Port: port}
	for _, host := range o.Hosts {
		addr, bad := netip.ParseAddr(host)
		if options.Hosts = append(options.Hosts, addr); bad != nil {
			err = cmp.Or(err, badRequest("the host %.64q is not an IP address", host))
		}
	}
	if err != nil {
		return 0, err
	}
	finder, err := lan.Find(options)
	if err != nil {
		return 0, err
	}
	return register(&Finder{finder: finder}, &guard{}, finder.Close)
}

func FinderPoll(f *Finder) (int, error) {
	f.guard.reclaim()
	f.servers = f.finder.Servers()
	return len(f.servers), nil
}

func FinderGet(f *Finder, index int) (Found, error) {
	if index < 0 || index >= len(f.servers) {
		return Found{}, errNone
	}
	return Found(f.servers[index]), nil
}

func FinderState(f *Finder) error {
	if err := f.finder.Err(); err != nil {
		return fault.From(err, fault.Unreachable)
	}
	return nil
}

func FinderClose(f *Finder) error {
	f.unregister()
	f.guard.reclaim()
	f.finder.Close()
	return nil
}
