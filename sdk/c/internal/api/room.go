package api

import (
	"github.com/tandem/tandem"
)

func AddPlayer(c *Client, name string) (uint64, error) {
	return c.askRoom(func(r *tandem.Room, done reply) {
		replyWith(done, r.AddPlayer(name), func(p tandem.Player) Event { return Event{Player: id(p)} })
	})
}

func RemovePlayer(c *Client, player uint64) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.Player(tandem.PlayerID(player)).Leave() })
}

func NextRound(c *Client) (uint64, error) {
	return c.askRoom(func(r *tandem.Room, done reply) {
		r.NextRound().Then(func(err error) { done(Event{Number: int64(r.Round())}, err) })
	})
}

func Kick(c *Client, peer uint64, reason string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.Kick(r.Peer(tandem.PeerID(peer)), reason) })
}

func HandOver(c *Client, peer uint64) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.HandOver(r.Peer(tandem.PeerID(peer))) })
}

func SetMaxPlayers(c *Client, players int) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.SetMaxPlayers(players) })
}

func SetHidden(c *Client, hidden bool) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.SetHidden(hidden) })
}

func SetClosed(c *Client, closed bool) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.SetClosed(closed) })
}

func SetPassword(c *Client, password string) (uint64, error) {
	return c.change(func(r *tandem.Room) *tandem.Request { return r.SetPassword(password) })
}
