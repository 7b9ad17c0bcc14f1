package barelink

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/lane"
)

func TestFreshDataThatIsLostOrNeverLeavesIsReportedOnce(t *testing.T) {
	var l Link
	for i := range mostWaiting + 1 {
		if _, err := l.SendFresh([]byte{byte(i)}, false); err != nil {
			t.Fatal(err)
		}
	}
	d := &l.datagrams
	for packet := lane.Receipt(10); d.HasFresh(0); packet++ {
		d.AppendFresh(0, nil, lane.MinFreshRoom, packet)
	}
	d.Lost(11)
	d.Lost(11)
	d.Lost(9)
	last, _ := l.SendFresh([]byte{0}, false)
	d.expire(lane.Never)

	got := []uint64{l.NextLost(), l.NextLost(), l.NextLost(), l.NextLost()}
	if want := []uint64{1, 3, last, 0}; !slices.Equal(got, want) {
		t.Errorf("lost %v, want %v", got, want)
	}
}

func TestUnreadDatagramsGiveWayToNewerOnes(t *testing.T) {
	var l Link
	for i := range 20 {
		l.datagrams.Datagram(0, slices.Repeat([]byte{byte(i)}, lane.MaxDatagram))
	}
	if size, _, _ := l.Receive(nil); size != lane.MaxDatagram {
		t.Errorf("a short buffer is told the size %d", size)
	}
	buffer := make([]byte, lane.MaxDatagram)
	if l.Receive(buffer); buffer[0] != 5 || l.datagrams.dropped != 5 {
		t.Errorf("the oldest is number %d, and %d were dropped; want 5 and 5", buffer[0], l.datagrams.dropped)
	}
}
