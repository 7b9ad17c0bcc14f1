package discovery

import (
	"net/netip"
	"strings"
	"testing"
)

func TestAHostWhoseAnswerWouldNotCountIsNamedAndNotAsked(t *testing.T) {
	hosts := []netip.Addr{netip.MustParseAddr("203.0.113.9"), netip.MustParseAddr("::ffff:10.0.0.2")}
	targets, err := Network{}.TargetsAmong(hosts, 7)
	if len(targets) != 1 || targets[0].To.String() != "10.0.0.2:7" || err == nil || !strings.Contains(err.Error(), "203.0.113.9") {
		t.Errorf("it asks %v, with the error %v", targets, err)
	}
}
