package motion

import "github.com/tandem/tandem"

func (s *settings) carrier(id tandem.ObjectID) (Pose, bool) {
	if s.Carriers == nil {
		return Pose{}, false
	}
	return s.Carriers(id)
}

// board makes a pose relative to a carrier. Its velocity is left to be worked out.
func (p *Pose) board(carrier *Pose) {
	undo := carrier.Rotation.unit().Inverse()
	p.Position, p.Rotation, p.Velocity = undo.Rotate(p.Position.Sub(carrier.Position)), undo.Mul(p.Rotation), Vec3{}
}

// A mount is a frame of reference: a carrier as it was last seen, or the world if it is nil or has no id.
type mount struct {
	id                 tandem.ObjectID
	position, velocity Vec3
	rotation           Quat
	// cut is set in the frame in which the carrier teleports.
	cut bool
}

// find brings the mount up to date with a carrier, and reports whether it is known.
// One that has vanished stays where it was.
func (m *mount) find(id tandem.ObjectID, s *settings) bool {
	if id == 0 {
		*m = mount{}
	} else if p, ok := s.carrier(id); ok && p.check(s.Precision) == nil {
		*m = mount{id, p.Position, p.Velocity, p.Rotation.unit(), p.Teleport}
	} else {
		m.velocity, m.cut = Vec3{}, false
	}
	return m.id == id
}

// toWorld moves a state that is relative to the mount into the world.
func (m *mount) toWorld(s *state) {
	if m != nil && m.id != 0 {
		s.position, s.rotation = m.position.Add(m.rotation.Rotate(s.position)), m.rotation.Mul(s.rotation)
		s.velocity = m.velocity.Add(m.rotation.Rotate(s.velocity))
	}
}

// fromWorld undoes toWorld, for the position and the rotation.
func (m *mount) fromWorld(s *state) {
	if m != nil && m.id != 0 {
		undo := m.rotation.Inverse()
		s.position, s.rotation = undo.Rotate(s.position.Sub(m.position)), undo.Mul(s.rotation)
	}
}
