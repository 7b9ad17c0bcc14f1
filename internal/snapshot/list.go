package snapshot

// A list names entities in rising order of ID, by steps that move a cursor
// through the baseline.
const (
	stepMoved = iota // the entity at the cursor: its tracked fields follow
	stepStill        // the same: its row is the baseline's; or it is gone, in that list
	stepWoken        // as stepMoved, and then other fields that changed
	stepSkip         // pass over one
	stepJump         // pass over as many as follows
	stepNew          // an entity that the baseline lacks: its ID, and its row unless it is gone
	stepEnd

	maxSkips  = 6 // a longer way is a jump
	maxLists  = 3 // of entities, in one part
	idLowBits = 24
)

// A cursor is the state of a list, which its writer and its reader keep alike.
type cursor struct {
	base   *baseline
	gone   bool // this is the list of what is gone
	at     int
	last   ID   // the entity before
	wasNew bool // the step before was stepNew
	newID  ID   // the last new entity,
	newRow int  // and where its row starts in the record
}

func (c *cursor) context() context {
	switch {
	case c.gone:
		return inGone
	case c.wasNew || c.at == len(c.base.known):
		return afterNew
	case len(c.base.known[c.at].tracks) == 0:
		return atResting
	}
	return atMover
}

// pass moves the cursor over n entities.
func (c *cursor) pass(n int) {
	c.at += n
	c.last, c.wasNew = c.base.known[c.at-1].id, false
}

// likeness returns the row that a new entity's is coded against: that of a
// neighbour of its kind, or else nil for zeros.
func (c *cursor) likeness(id ID, r *record) []int64 {
	switch {
	case KindOf(c.newID) == KindOf(id):
		return r.rows[c.newRow:]
	case c.at > 0 && KindOf(c.base.known[c.at-1].id) == KindOf(id):
		return c.base.known[c.at-1].row
	}
	return nil
}

func newFieldContext(id ID, field int) context {
	return newField + context((KindOf(id)*13+field)%newFields)
}
