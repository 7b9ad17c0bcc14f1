package tomb

import (
	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// start is the same on every peer: a host, a client, a spectator or a headless host.
func start(room *tandem.Room, setup kit.Setup) (kit.Session, error) {
	game, err := authority.Play(room, rules(paceOf(setup.Brief)), authority.Options{})
	if err != nil {
		return nil, err
	}
	s := &session{room: room, setup: setup, game: game, bots: map[tandem.PlayerID]*bot{}}
	authority.On(game, s.stage.looted)
	authority.On(game, s.stage.squashed)
	authority.On(game, s.stage.smashed)
	authority.On(game, s.stage.struck)
	authority.On(game, s.stage.escaped)
	authority.On(game, s.stage.drowned)
	authority.OnOutcome(game, s.stage.settleLoot)
	return s, nil
}

func (s *session) Update(frame kit.Frame) error {
	for _, player := range s.room.Self().Players() {
		s.game.SetInput(player, inputOf(frame.Controls[player.ID()]))
	}
	if err := s.game.Update(); err != nil {
		return err
	}
	s.stage.animate(s.game.Drawn(), frame.Elapsed)
	return nil
}
