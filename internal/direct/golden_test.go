package direct

import (
	"fmt"
	"net/netip"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
)

type hexOutput []string

func (*hexOutput) Buffer() []byte { return nil }

func (o *hexOutput) Send(_ netip.AddrPort, packet []byte) { *o = append(*o, fmt.Sprintf("%x", packet)) }

func TestProbesKeepToTheBaseline(t *testing.T) {
	var sent hexOutput
	for _, dials := range []bool{false, true} {
		c := &candidate{nonce: nonce{1, 2, 3}, seen: true, echoDue: &nonce{4, 5, 6}}
		p := puncher{tag: [16]byte{7, 8, 9}, dials: dials, candidates: []*candidate{c}}
		p.flush(0, &sent)
	}
	baseline.Check(t, "probes", sent)
}
