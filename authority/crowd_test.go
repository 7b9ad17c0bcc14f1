package authority_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/authority"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

// A crowd is a headless host whose players run about a field of beasts, which steer at random.
type crowd struct {
	players, beasts, seen int
	// searching has each player look for beasts nearby in each tick, as that player saw them.
	searching bool

	sim     *tandemtest.Sim
	host    *crowdPeer
	clients []*crowdPeer
	// inRules is the time that the host has spent in the game's own code.
	inRules time.Duration
}

type crowdPeer struct {
	*tandemtest.Client
	room   *tandem.Room
	game   *authority.Game[crowdInput]
	frames int
}

type crowdInput struct{ Stick motion.Vec2 }

type crowdHero struct {
	authority.Entity
	Pos    motion.Vec3
	Nearby int
}

type crowdBeast struct {
	authority.Entity
	Pos, Vel motion.Vec3
	Yaw      float64 `net:"blend=angle"`
	Health   uint8
	Turn     float64 `net:"host"`
}

const (
	crowdRange, crowdReach        = 40.0, 5.0
	crowdHeroPace, crowdBeastPace = 6.0, 3.0
)

// side is that of the field, on which a player sees so many. The slack adds about a tenth.
func (c *crowd) side() float64 {
	return crowdRange * math.Sqrt(1.1*math.Pi*float64(c.beasts)/float64(c.seen))
}

func (c *crowd) rules() authority.Rules[crowdInput] {
	dice := rand.New(rand.NewPCG(1, 1))
	place := func(side float64) motion.Vec3 {
		return motion.Vec3{X: (dice.Float64() - 0.5) * side, Z: (dice.Float64() - 0.5) * side}
	}
	return authority.Rules[crowdInput]{
		Types: []authority.Type{authority.Kind[crowdHero]{Range: crowdRange}, authority.Kind[crowdBeast]{Range: crowdRange}},
		Start: func(w *authority.World[crowdInput]) {
			for range c.beasts {
				authority.Spawn(w, crowdBeast{Pos: place(c.side()), Yaw: dice.Float64() * 2 * math.Pi, Health: 100})
			}
		},
		Join: func(w *authority.World[crowdInput], player tandem.PlayerID) {
			authority.Spawn(w, crowdHero{Entity: authority.Entity{Player: player}, Pos: place(c.side() - 4*crowdRange)})
		},
		Step: func(w *authority.World[crowdInput]) {
			start := time.Now()
			for h := range authority.Each[crowdHero](w) {
				stick := w.Input(h.Player).Stick.Scale(crowdHeroPace * w.Dt())
				h.Pos = h.Pos.Add(motion.Vec3{X: stick.X, Z: stick.Y})
			}
			for b := range authority.Each[crowdBeast](w) {
				b.roam(dice, c.side()/2, w.Dt())
			}
			if w.IsHost() {
				c.inRules += time.Since(start)
			}
			if c.searching {
				crowdSearch(w)
			}
		},
	}
}

func (b *crowdBeast) roam(dice *rand.Rand, edge, dt float64) {
	if dice.Float64() < dt {
		b.Turn = 2 * (dice.Float64() - 0.5)
	}
	if math.Abs(b.Pos.X) > edge || math.Abs(b.Pos.Z) > edge {
		b.Yaw = math.Atan2(-b.Pos.X, -b.Pos.Z)
	}
	b.Yaw = math.Remainder(b.Yaw+b.Turn*dt, 2*math.Pi)
	x, z := math.Sincos(b.Yaw)
	b.Vel = motion.Vec3{X: x, Y: math.Cos(b.Pos.X/10) * x / 10, Z: z}.Scale(crowdBeastPace)
	b.Pos = b.Pos.Add(b.Vel.Scale(dt))
}

func crowdSearch(w *authority.World[crowdInput]) {
	for h := range authority.Each[crowdHero](w) {
		h.Nearby = 0
		for range authority.Near[crowdBeast](w.SeenBy(h.Player), h.Pos, crowdReach) {
			h.Nearby++
		}
	}
}

// gather starts the game, and lets it settle.
func (c *crowd) gather(t testing.TB) {
	c.sim = tandemtest.New(t, tandemtest.Options{Seed: 1, HostKeys: map[string]string{"demo": "key"}})
	enter := func(client *tandemtest.Client, options tandem.RoomOptions) *crowdPeer {
		room, err := client.JoinOrCreate("field", options).Wait(t.Context())
		crowdCheck(t, err)
		tandem.On(room, func(e tandem.BadValue) { t.Error(e) })
		game, err := authority.Play(room, c.rules(), authority.Options{})
		crowdCheck(t, err)
		return &crowdPeer{Client: client, room: room, game: game}
	}
	c.host = enter(c.sim.ConnectOver("rtt=2ms", tandem.Options{HostKey: "key"}), tandem.RoomOptions{Headless: true, MaxPlayers: c.players})
	for range c.players {
		c.clients = append(c.clients, enter(c.sim.ConnectOver("rtt=60ms,jitter=5ms", tandem.Options{}), tandem.RoomOptions{}))
	}
	for i, p := range append([]*crowdPeer{c.host}, c.clients...) {
		p.OnFrame(func() {
			// Each player runs round a circle, whose radius is half its range.
			x, y := math.Sincos(float64(i) + c.sim.Now().Seconds()*crowdHeroPace/(crowdRange/2))
			p.game.SetInput(p.room.Me(), crowdInput{motion.Vec2{X: x, Y: y}})
			crowdCheck(t, p.game.Update())
			p.frames++
		})
	}
	c.sim.Run(3 * time.Second)
}

func crowdCheck(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
