package tandem

import "github.com/tandem/tandem/internal/peek"

func init() {
	peek.Room = func(room any) peek.View {
		r := room.(*Room)
		q := &r.errands
		return peek.View{State: &r.state, OpenRequests: len(r.client.open), Errands: len(q.open) + len(q.refused) + len(q.waiting)}
	}
}
