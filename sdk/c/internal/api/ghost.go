package api

import (
	"errors"
	"io/fs"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/motion"
)

// A Ghost is a run that is being recorded, or was read.
type Ghost struct {
	registration
	recorder *motion.GhostRecorder
	// run is nil while it is behind the recorder.
	run *motion.Ghost
}

func (*Ghost) kind() string { return "ghost" }

func GhostNew(label string, precision float64) (Handle, error) {
	return register(&Ghost{recorder: motion.NewGhostRecorder(motion.GhostOptions{Label: label, Precision: precision})}, &guard{}, func() {})
}

func GhostParse(file []byte) (Handle, error) { return registerGhost(motion.ParseGhost(file)) }
func GhostLoad(path string) (Handle, error)  { return registerGhost(motion.LoadGhost(path)) }

func registerGhost(run *motion.Ghost, err error) (Handle, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return 0, fault.New(fault.NotFound, "%v", err)
	} else if err != nil {
		return 0, badValue("%v", err)
	}
	return register(&Ghost{run: run}, &guard{}, func() {})
}

func GhostClose(g *Ghost) error {
	g.unregister()
	g.guard.reclaim()
	return nil
}

func GhostAdd(g *Ghost, now time.Duration, p Pose) error {
	pose, err := p.convert()
	if err != nil {
		return err
	} else if g.recorder == nil {
		return badRequest("a ghost that was read takes no more frames; record into one from tandem_ghost_new")
	}
	g.run = nil
	return g.recorder.Add(now, pose)
}

func play[T any](g *Ghost, get func(*motion.Ghost) T) (zero T, _ error) {
	g.guard.reclaim()
	if g.run == nil {
		if g.run = g.recorder.Ghost(); g.run == nil {
			return zero, errNone
		}
	}
	return get(g.run), nil
}

func GhostAt(g *Ghost, at time.Duration) (Pose, error) {
	return play(g, func(run *motion.Ghost) Pose { return poseOf(run.At(at), at) })
}

func GhostTeleported(g *Ghost, from, to time.Duration) (bool, error) {
	return play(g, func(run *motion.Ghost) bool { return run.Teleported(from, to) })
}

func GhostGetInfo(g *Ghost) (GhostInfo, error) {
	return play(g, func(run *motion.Ghost) GhostInfo { return GhostInfo{run.Label(), run.Duration()} })
}

func GhostGetBytes(g *Ghost) (Value, error) {
	return play(g, func(run *motion.Ghost) Value { return Value{Type: ValueBytes, Data: run.Bytes()} })
}

func GhostSave(g *Ghost, path string) error {
	failure, err := play(g, func(run *motion.Ghost) error { return run.Save(path) })
	if failure != nil {
		return fault.From(failure, fault.Unavailable)
	}
	return err
}
