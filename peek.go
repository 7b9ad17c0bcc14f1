package tandem

import "github.com/tandem/tandem/internal/bridge"

func init() {
	bridge.Peek = func(room any) bridge.View {
		r := room.(*Room)
		q := &r.errands
		return bridge.View{State: &r.state, OpenRequests: len(r.client.open), Errands: len(q.open) + len(q.refused) + len(q.waiting)}
	}
}
