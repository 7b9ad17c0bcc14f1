package motion

import (
	"cmp"
	"reflect"
	"time"
	"unsafe"

	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/schema"
)

// Rules say how a body of type S moves under an input of type I. Both are plain
// structs, whose fields may have tags such as `net:"step=0.01,min=-1,max=1"`. Every
// peer must have the same rules.
type Rules[S, I any] struct {
	// Step moves a body on by one tick, from the time at. It may be run again for the
	// same tick, so it must change nothing but the body.
	Step func(body *S, input I, at time.Duration)
	// Pose says how a body is drawn. It sets Teleport if the last Step was one.
	Pose func(body *S) Pose

	// Tick is the length of a Step; a sixtieth of a second if zero.
	Tick time.Duration
	// Heartbeat is how often a moving body is sent while its input stays the same; 1 s
	// if zero. With no news for two of them, others stop it.
	Heartbeat time.Duration
	// Delay is how far in the past others show a body. If zero, it adapts to the link.
	Delay time.Duration
	// Fade is how long the drawn model takes to follow a correction; 200 ms if zero.
	Fade time.Duration

	// layouts stand in for those of S and I, for a body that is known only at run time.
	layouts [2]reflect.Type
}

func (r *Rules[S, I]) setLayouts(body, input reflect.Type) { r.layouts = [2]reflect.Type{body, input} }

func init() {
	bridge.SetLayouts = func(rules any, body, input reflect.Type) {
		rules.(interface{ setLayouts(_, _ reflect.Type) }).setLayouts(body, input)
	}
}

const defaultSlipFade = 200 * time.Millisecond

// An inputTick counts ticks from time zero. A body's state at a tick is that before
// the tick's Step.
type inputTick int64

// A rulebook is Rules that have been checked and filled in.
type rulebook[S, I any] struct {
	Rules[S, I]
	body, input *schema.Type
	// check goes in each packet, to catch a peer with other rules.
	check byte
}

func (r Rules[S, I]) compile() (*rulebook[S, I], error) {
	r.Tick, r.Heartbeat, r.Fade = cmp.Or(r.Tick, time.Second/60), cmp.Or(r.Heartbeat, time.Second), cmp.Or(r.Fade, defaultSlipFade)
	switch {
	case r.Step == nil || r.Pose == nil:
		return nil, fault.New(fault.BadRequest, "the rules need both a Step and a Pose function")
	case r.Tick < time.Millisecond || r.Tick > r.Heartbeat || r.Heartbeat > 10*time.Second:
		return nil, fault.New(fault.BadRequest, "the rules have a Tick of %v and a Heartbeat of %v, but need 1ms ≤ Tick ≤ Heartbeat ≤ 10s", r.Tick, r.Heartbeat)
	case r.Delay < 0 || r.Delay > 2*time.Second || r.Fade < 0:
		return nil, fault.New(fault.BadRequest, "the rules have a Delay of %v and a Fade of %v, but neither may be negative, nor the Delay above 2s", r.Delay, r.Fade)
	}
	body, err := schema.Of(cmp.Or(r.layouts[0], reflect.TypeFor[S]()))
	if err != nil {
		return nil, err
	}
	input, err := schema.Of(cmp.Or(r.layouts[1], reflect.TypeFor[I]()))
	if err != nil {
		return nil, err
	}
	if longest := inputHeaderBytes + longestFields(body) + longestFields(input); longest > mostInputPacket {
		return nil, fault.New(fault.TooLarge, "%s and %s can take %d bytes, but a packet holds %d; send fewer fields, or give them a min and a max", body.Name, input.Name, longest, mostInputPacket)
	}
	return &rulebook[S, I]{r, body, input, inputCheck(r.Tick, body, input)}, nil
}

func (r *rulebook[S, I]) timeOf(tick inputTick) time.Duration { return time.Duration(tick) * r.Tick }

// tickAt is the tick in which a time lies.
func (r *rulebook[S, I]) tickAt(at time.Duration) inputTick {
	if at < 0 {
		at -= r.Tick - 1
	}
	return inputTick(at / r.Tick)
}

// copyBody leaves alone the fields that are not sent.
func (r *rulebook[S, I]) copyBody(to, from *S, scratch []int64) {
	r.body.Pack(unsafe.Pointer(from), scratch)
	r.body.Unpack(scratch, unsafe.Pointer(to))
}

func integersFor(t *schema.Type) []int64 { return make([]int64, len(t.Fields)) }
