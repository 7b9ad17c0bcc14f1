package motion

import (
	"math"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// A Sender packs one object's poses, for a game that has a transport of its own. In a
// room, a [Tracker] does that.
type Sender struct {
	settings   *settings
	history    history
	forecaster forecaster
	// velocityGiven is set once the game has given one.
	velocityGiven bool
	// latest is of the last Set, and sent is what the last packet says, if there was one.
	latest, sent update
	packet       []byte
	hasSent      bool
	// stopping is set until the news of a stop, which was at stopped, has been told enough.
	stopping bool
	stopped  time.Duration
}

const (
	// A change of animation is told for so many periods, to outlast a lost packet.
	cuePeriods = 2.5
	// So is a stop. The others would run on for as long as it takes to notice the loss.
	stopPeriods = 2
	// An animation that is further than cueLeap from where it should be has been
	// restarted. One that has drifted by animationDrift is worth a packet.
	cueLeap        = 100 * time.Millisecond
	animationDrift = 10 * time.Millisecond
	angleTolerance = 2 * math.Pi / 180
)

// NewSender returns a Sender for a game that sends rate packets a second.
func NewSender(rate int, options Options) *Sender {
	return &Sender{settings: settingsAtRate(rate, options)}
}

// Set takes the pose of the frame at now. It returns a packet that replaces any earlier
// one, or nil if the last one still holds. At each of its rate's turns the game sends
// the newest packet with its now, and it repeats the last one until that has arrived.
// The bytes are the game's until the next Set.
func (s *Sender) Set(now time.Duration, pose Pose) (packet []byte, err error) {
	if s.settings.err != nil {
		return nil, s.settings.err
	}
	if err := pose.check(s.settings.Precision); err != nil {
		return nil, err
	}
	if len(s.history) > 0 && now < s.latest.at {
		return nil, fault.New(fault.BadRequest, "the pose is of %v, which is before the last one, of %v", now, s.latest.at)
	}
	if pose.Carrier != 0 {
		carrier, known := s.settings.carrier(pose.Carrier)
		if !known || carrier.check(s.settings.Precision) != nil {
			return nil, fault.New(fault.NotFound, "the carrier, object %d, has no pose here", pose.Carrier)
		}
		pose.board(&carrier)
	}
	s.remember(now, &pose)
	u := &s.latest
	s.forecaster.forecast(u, s.history, s.velocityGiven && pose.Carrier == 0, s.settings.Precision)
	s.addTrail(u)
	return s.packIfNews(*u), nil
}

// remember starts the update for a pose.
func (s *Sender) remember(now time.Duration, pose *Pose) {
	u := &s.latest
	first := len(s.history) == 0
	if pose.Teleport || pose.Carrier != u.carrier {
		s.history, s.forecaster.learner.bet.open = s.history[:0], false
	}
	if pose.Teleport {
		u.cuts = (u.cuts + 1) % (1 << cutBits)
	}
	s.velocityGiven = s.velocityGiven || pose.Velocity != Vec3{}
	rotation := pose.Rotation.unit()
	s.history.add(frame{now, pose.Position, pose.Velocity, rotation}, max(s.settings.period, (lookBack+1)*2*leastStride))

	dress := outfit{animation: pose.Animation, numbers: pose.Numbers, data: pose.Data}
	for _, cue := range u.cues[:u.cueCount] {
		if float64(now-cue.at) < cuePeriods*float64(s.settings.period) {
			dress.addCue(cue)
		}
	}
	if a := pose.Animation; !first && (a.ID != u.animation.ID || (a.Time-u.animation.after(now-u.at).Time).Abs() > cueLeap) {
		dress.addCue(cue{now, a})
	}
	*u = update{head: head{at: now, cuts: u.cuts, carrier: pose.Carrier, position: pose.Position, rotation: rotation}, outfit: dress}
	u.overdue = s.settings.period
}

func (o *outfit) addCue(c cue) {
	if o.cueCount == mostCues {
		o.cueCount = copy(o.cues[:], o.cues[1:])
	}
	o.cues[o.cueCount] = c
	o.cueCount++
}

// addTrail adds the frames since the last period's packet, as far as they fit.
func (s *Sender) addTrail(u *update) {
	period := s.settings.period
	stride := s.history.stride(max(leastStride, period/(mostTrail+1)))
	if stride == 0 || stride >= period {
		return
	}
	u.step = trailStep(max(trailUnits(stride), 1))
	reach := min(period-u.step/4, s.history.span()+u.step/16)
	back := rewinder{frames: s.history}
	for age := u.step; age <= reach && u.points < mostTrail; age += u.step {
		u.trail[u.points] = back.position(age)
		u.points++
	}
}

// packIfNews returns the update's packet, unless the others know as much.
func (s *Sender) packIfNews(u update) []byte {
	s.packet = u.pack(s.packet[:0], s.settings.grain)
	s.stopping = s.stopping && u.resting() && u.at-s.stopped < stopPeriods*s.settings.period
	if s.hasSent && !s.stopping && s.known(&u) {
		return nil
	}
	if u.resting() && !s.sent.resting() {
		s.stopping, s.stopped = true, u.at
	}
	s.sent, s.hasSent = u, true
	return s.packet
}

func (s *Sender) known(u *update) bool {
	sent := &s.sent
	played := sent.animation.after(u.at - sent.at)
	if !u.continues(sent) || u.numbers != sent.numbers || u.data != sent.data || u.animation.ID != played.ID ||
		(u.animation.Time-played.Time).Abs() > animationDrift {
		return false
	}
	if u.resting() || s.settings.Tolerance == 0 {
		return u.resting() && sent.resting() && u.position == sent.position && u.rotation == sent.rotation
	}
	// The next update has to be there before the others begin to slow the object down.
	if !sent.resting() && u.at-sent.at >= s.settings.Limit/2 {
		return false
	}
	var guess state
	sent.reckon(&guess, u.at, s.settings)
	return guess.position.Sub(u.position).Len() <= s.settings.Tolerance && guess.rotation.AngleTo(u.rotation) <= angleTolerance
}

// backdate makes all that has been set earlier by d. The next Set gives a packet.
func (s *Sender) backdate(d time.Duration) {
	for i := range s.history {
		s.history[i].at -= d
	}
	for i := range s.latest.cueCount {
		s.latest.cues[i].at -= d
	}
	s.latest.at -= d
	s.forecaster.learner.bet.open, s.hasSent = false, false
}

// halt is the packet which says that the object has stayed where it was last set.
func (s *Sender) halt(now time.Duration) []byte {
	u := &s.latest
	still := update{head: head{at: now, cuts: u.cuts, carrier: u.carrier, position: u.position, rotation: u.rotation}}
	still.outfit = outfit{animation: u.animation.after(now - u.at), numbers: u.numbers, data: u.data}
	return s.packIfNews(still)
}
