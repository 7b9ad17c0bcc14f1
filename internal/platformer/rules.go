// Package platformer is a small, whole game on package authority, without its drawing. Heroes
// run and jump, bring coins to a chest, stomp on enemies, and throw things at each other.
//
// Lengths are in metres, with Y up, and a place is a centre.
package platformer

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
)

// Input is one player's controls.
type Input struct {
	Run float64 `net:"step=0.125,min=-1,max=1"`
	// Up aims a throw at the sky.
	Up bool
	// Grab picks up or catches a thing, and throws the one that is held. Drop puts that down.
	Jump, Grab, Drop authority.Press
}

// World is what the rules work on.
type World = authority.World[Input]

// The effects, for sounds and sparks.
type (
	// Collected is a coin going into a pocket.
	Collected struct{ Coin authority.ID }
	// Stomped is an enemy's end, at the place where the stomper saw it.
	Stomped struct {
		Enemy authority.ID
		At    motion.Vec2
	}
	// Grabbed is a pickup or a catch.
	Grabbed struct{ Thing authority.ID }
	// Hit is a thrown thing striking a rival.
	Hit struct {
		Rival authority.ID
		At    motion.Vec2
	}
)

// Rules are the game in a level, which every peer must have the same.
func Rules(level *Level) authority.Rules[Input] {
	return authority.Rules[Input]{
		Types: []authority.Type{
			authority.Kind[Hero]{}, authority.Kind[Thing]{}, authority.Kind[Coin]{}, authority.Kind[Chest]{},
			authority.Kind[Enemy]{}, authority.Kind[Body]{},
			authority.Effect[Collected]{}, authority.Effect[Stomped]{}, authority.Effect[Grabbed]{}, authority.Effect[Hit]{},
		},
		Start: level.start,
		Join:  level.join,
		Leave: leave,
		Step:  level.step,
	}
}

func (l *Level) start(w *World) {
	authority.Spawn(w, Chest{Pos: l.Chest, Coins: l.Coins})
	for _, at := range l.Rocks {
		authority.Spawn(w, Thing{Mover: Mover{Pos: at}})
	}
	for _, at := range l.Companions {
		authority.Spawn(w, Thing{Mover: Mover{Pos: at}, Companion: true, Heading: 1})
	}
}

func (l *Level) join(w *World, player tandem.PlayerID) {
	heroes := 0
	for range authority.Each[Hero](w) {
		heroes++
	}
	authority.Spawn(w, Hero{Entity: authority.Entity{Player: player}, Mover: Mover{Pos: l.Starts[heroes%len(l.Starts)]}, Facing: 1})
}

func leave(w *World, player tandem.PlayerID) {
	if hero := HeroOf(w, player); hero != nil {
		for chest := range authority.Each[Chest](w) {
			chest.Coins, hero.Coins = chest.Coins+hero.Coins, 0
		}
	}
}

// step moves the heroes first, so that what they carry follows in the same tick.
func (l *Level) step(w *World) {
	for hero := range authority.Each[Hero](w) {
		hero.step(w, l)
	}
	for thing := range authority.Each[Thing](w) {
		thing.step(w, l)
	}
	for coin := range authority.Each[Coin](w) {
		coin.step(w, l)
	}
	for chest := range authority.Each[Chest](w) {
		chest.step(w)
	}
	for enemy := range authority.Each[Enemy](w) {
		enemy.step(w, l)
	}
	for body := range authority.Each[Body](w) {
		body.step(w)
	}
	if w.IsHost() {
		l.sendEnemies(w)
	}
}
