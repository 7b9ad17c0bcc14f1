package udp

// A share splits a link that cannot carry everything. Fresh data goes before
// what is queued, and datagrams before ordered bytes, but each only while it
// leads by less than maxLead. So under load each gets half of what it contests.
type share struct {
	freshLead, datagramLead int32
}

func (s *share) freshYields() bool    { return s.freshLead >= maxLead }
func (s *share) datagramsYield() bool { return s.datagramLead >= maxLead }

// count takes in the bytes of one packet.
func (s *share) count(fresh, datagrams, ordered int) {
	s.freshLead = min(max(s.freshLead+int32(fresh-datagrams-ordered), 0), 2*maxLead)
	s.datagramLead = min(max(s.datagramLead+int32(datagrams-ordered), 0), 2*maxLead)
}
