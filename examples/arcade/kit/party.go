package kit

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
)

// A Party is a couch in a room, whose players each have a Tint that nobody else has.
type Party struct {
	*couch.Binding
	room    *tandem.Room
	tinting *tandem.Request
}

// NewParty seats the couch.
func NewParty(c *couch.Couch, room *tandem.Room) *Party {
	return &Party{Binding: couch.Bind(c, room), room: room}
}

// Sync is that of couch.Binding, for each frame.
func (p *Party) Sync() error {
	err := p.Binding.Sync()
	for _, player := range p.room.Self().Players() {
		colour := couch.Colour(p.room, player)
		if tint, set := Tint.Lookup(player); (!set || tint != colour) && (p.tinting == nil || p.tinting.Done()) {
			p.tinting = Tint.Set(player, colour)
		}
	}
	return err
}

// Controls are those of each of this peer's players.
func (p *Party) Controls() map[tandem.PlayerID]Controls {
	controls := map[tandem.PlayerID]Controls{}
	for _, player := range p.room.Self().Players() {
		input := p.Input(player)
		button := func(b couch.Buttons) Button { return Button{input.Held.Has(b), input.Pressed.Has(b)} }
		controls[player.ID()] = Controls{input.Move, input.Aim, button(couch.A), button(couch.B), button(couch.X), button(couch.Y)}
	}
	return controls
}
