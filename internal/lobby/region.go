package lobby

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
)

// Regions share out the join codes without a word between them: a code belongs to the
// region with which it hashes highest. A new region takes only its own share from the rest.
type Regions struct {
	Here string
	All  []protocol.Region
}

// Abroad returns the address of the region that a join code belongs to, if that is another.
func (r Regions) Abroad(code string) (address string, abroad bool) {
	if code = name.Fold(code); r.Here == "" || !name.IsCode(code) {
		return "", false
	}
	best := weigh(r.Here, code)
	for _, region := range r.All {
		if weight := weigh(region.Name, code); weight > best {
			best, address = weight, region.Address
		}
	}
	return address, address != ""
}

func weigh(region, code string) uint64 {
	sum := sha256.Sum256([]byte(name.Fold(region) + "\x00" + code))
	return binary.LittleEndian.Uint64(sum[:])
}
