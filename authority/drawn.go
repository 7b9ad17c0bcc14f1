package authority

import "unsafe"

// Drawn is what to draw in this frame: this peer's own entities at the present, and the rest a
// moment ago. Its entities are copies that last as long as each is there, so a field tagged
// `net:"-"` can hold a sprite.
func (g *game) Drawn() View { return drawnView{g} }

// DrawnTick is the tick, with its fraction, that a drawn entity stands for. For id 0 it is that of
// the entities which are not predicted.
func (g *game) DrawnTick(id ID) float64 { return max(g.role.drawnTick(id), 0) }

type drawnView struct{ game *game }

func (v drawnView) base() *world { return v.game.blank }

func (v drawnView) each(k *kind, within sphere, yield func(unsafe.Pointer) bool) {
	v.game.role.eachDrawn(k, func(value unsafe.Pointer) bool {
		return !within.holdsValue(k, value, &v.game.blank.mixer) || yield(value)
	})
}

func (v drawnView) get(k *kind, id ID) unsafe.Pointer { return v.game.role.getDrawn(k, id) }
