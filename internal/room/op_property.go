package room

import (
	"bytes"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/value"
	"github.com/tandem/tandem/internal/wire"
)

// Write sets a property, or deletes it if the value is empty.
type Write struct {
	Target Target
	Field
	// Moment is as in Send.
	Moment time.Duration
}

func (w *Write) layout(c *wire.Codec) {
	w.Target.layout(c)
	w.Layout(c)
	c.ShortTime(&w.Moment)
}

// Check implements Op.
func (w *Write) Check(l *limits.Set) *fault.Error {
	if len(w.Value) == 0 {
		return name.Check(l, "key", w.Key)
	}
	return w.check(l)
}

func (f *Field) check(l *limits.Set) *fault.Error {
	if err := CheckValue(l, f.Key, f.Value); err != nil {
		return err
	}
	return f.checkBounds()
}

// CheckValue refuses a key or a value that no property can have.
func CheckValue(l *limits.Set, key string, v []byte) *fault.Error {
	if err := name.Check(l, "key", key); err != nil {
		return err
	}
	if size := value.Size(v); size > l[limits.PropertyBytes] {
		return l.Exceeded(limits.PropertyBytes, fault.TooLarge, "the value of %q has %d bytes", key, size)
	}
	switch err := value.Check(v, l[limits.ValueDepth]); {
	case errors.Is(err, value.ErrTooDeep):
		return l.Exceeded(limits.ValueDepth, fault.TooLarge, "the value of %q is nested too deeply", key)
	case err != nil:
		return fault.New(fault.BadRequest, "the value of %q is not CBOR: %v", key, err)
	}
	return nil
}

func (f *Field) checkBounds() *fault.Error {
	if !f.Counter {
		return nil
	}
	n, whole := value.Integer(f.Value)
	if !whole {
		return fault.New(fault.BadRequest, "counter %q holds only whole numbers", f.Key)
	}
	if n < f.Min || n > f.Max {
		return fault.New(fault.OutOfRange, "counter %q would be %d, but must be from %d to %d", f.Key, n, f.Min, f.Max)
	}
	return nil
}

func (w *Write) decide(d *decision) *fault.Error {
	if err := d.mayWrite(w.Target); err != nil {
		return err
	}
	old, existed := d.Properties(w.Target).Get(w.Key)
	if err := d.requireRound(w.PerRound || old.PerRound, "property", w.Key); err != nil {
		return err
	}
	field := w.Field
	if len(field.Value) == 0 {
		if existed {
			d.commit(&Written{Target: w.Target, Field: Field{w.Key, Property{Listed: old.Listed}}, By: d.sender.ID, Moment: w.Moment})
		}
		return nil
	}
	// A writer that knows only the key, such as a tool, leaves the rules alone.
	field.PerRound = field.PerRound || old.PerRound
	field.Listed = field.Listed || old.Listed
	if old.Counter && !field.Counter {
		field.Counter, field.Shared, field.Min, field.Max = true, old.Shared, old.Min, old.Max
	}
	return d.write(w.Target, field, w.Moment)
}

func (d *decision) write(target Target, field Field, moment time.Duration) *fault.Error {
	if err := field.checkBounds(); err != nil {
		return err
	}
	d.commit(&Written{Target: target, Field: field, By: d.sender.ID, Moment: moment})
	d.listedSomething = d.listedSomething || field.Listed && target == Target{}
	return nil
}

func (d *decision) mayWrite(t Target) *fault.Error {
	switch {
	case t.Player != 0:
		return d.actFor(t.Player)
	case t.Object != 0:
		_, err := d.ownObject(t.Object)
		return err
	case d.AnyoneWrites:
		return nil
	}
	return d.requireHost("set the room's properties")
}

func (d *decision) readProperty(t Target, key string) (Property, bool, *fault.Error) {
	props := d.Properties(t)
	switch {
	case props != nil:
		property, ok := props.Get(key)
		return property, ok, nil
	case t.Player != 0:
		_, err := d.findPlayer(t.Player)
		return Property{}, false, err
	}
	_, err := d.findObject(t.Object)
	return Property{}, false, err
}

// Expect fails the update unless a property has a value.
type Expect struct {
	Target Target
	Key    string
	Value  []byte
	// OrAbsent accepts a property that is not set, too.
	OrAbsent bool
}

func (e *Expect) layout(c *wire.Codec) {
	c.Flags(&e.OrAbsent)
	e.Target.layout(c)
	c.Text(&e.Key)
	c.Bytes(&e.Value)
}

// Check implements Op.
func (e *Expect) Check(l *limits.Set) *fault.Error { return CheckValue(l, e.Key, e.Value) }

func (e *Expect) decide(d *decision) *fault.Error {
	property, exists, err := d.readProperty(e.Target, e.Key)
	if exists && !bytes.Equal(property.Value, e.Value) {
		// Both must be decoded now, which is slow, so one update gets only so much.
		if d.decoded > d.limits[limits.PropertyBytes] {
			return d.limits.Exceeded(limits.PropertyBytes, fault.TooLarge, "the update's conditions hold %d bytes that are encoded otherwise than the properties", d.decoded)
		}
		d.decoded += len(property.Value) + len(e.Value)
		d.Work += workPerDecodedByte * (len(property.Value) + len(e.Value))
	}
	switch {
	case err != nil:
		return err
	case exists && !value.Equal(property.Value, e.Value):
		return fault.New(fault.Conflict, "property %q does not have the expected value", e.Key)
	case !exists && !e.OrAbsent:
		return fault.New(fault.Conflict, "property %q was expected to have a value, but is not set", e.Key)
	}
	return nil
}

// Add adds to a counter. The rules in Field count only if the property is not a
// counter yet; its value is not used, and an unset counter starts from zero.
type Add struct {
	Target Target
	Field
	Amount int64
	// Moment is as in Send.
	Moment time.Duration
}

func (a *Add) layout(c *wire.Codec) {
	a.Target.layout(c)
	a.Layout(c)
	c.Int(&a.Amount)
	c.ShortTime(&a.Moment)
}

// Check implements Op.
func (a *Add) Check(l *limits.Set) *fault.Error { return name.Check(l, "key", a.Key) }

func (a *Add) decide(d *decision) *fault.Error {
	old, exists, err := d.readProperty(a.Target, a.Key)
	if err != nil {
		return err
	}
	if err := d.requireRound(a.PerRound || old.PerRound, "counter", a.Key); err != nil {
		return err
	}
	if err := d.mayWrite(a.Target); err != nil && (!old.Counter || !old.Shared) {
		if a.Shared && !exists {
			err.Detail += "; a shared counter is open to all once it has been set"
		}
		return err
	}
	field := a.Field
	field.PerRound, field.Listed = field.PerRound || old.PerRound, field.Listed || old.Listed
	if old.Counter {
		field.Property = old
	}
	n, whole := value.Integer(old.Value)
	if exists && !whole {
		return fault.New(fault.BadRequest, "property %q is not a whole number", a.Key)
	}
	sum := n + a.Amount
	if (sum > n) != (a.Amount > 0) {
		return fault.New(fault.OutOfRange, "counter %q would overflow", a.Key)
	}
	field.Value = value.OfInteger(sum)
	d.Results = append(d.Results, sum)
	return d.write(a.Target, field, a.Moment)
}
