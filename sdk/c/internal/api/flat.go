package api

import (
	"math"
	"reflect"

	"github.com/tandem/tandem/motion"
)

// whole is a handle or an id. What is none becomes a number that is none either.
func whole(x float64) uint64 {
	if x < 0 || x > 1<<53 || x != math.Trunc(x) {
		return 1<<53 - 1
	}
	return uint64(x)
}

// using runs a flat function on what a handle stands for.
func using[T Resource, R any](handle float64, do func(T) (R, error)) (zero R, _ error) {
	var call Call
	defer call.End()
	r, err := Use[T](&call, Handle(whole(handle)))
	if err != nil {
		return zero, err
	}
	return do(r)
}

func number[N ~uint64](n N, err error) (float64, error) { return float64(n), err }

func text(s string) Value { return Value{Type: ValueText, Data: []byte(s)} }

func FlatConnect(address, app, name string) (float64, error) {
	return number(Connect(address, Options{App: app, Name: name}))
}

func FlatClose(client float64) (float64, error) {
	return using(client, func(c *Client) (float64, error) { return 1, Close(c) })
}

func FlatJoinOrCreate(client float64, room string) (float64, error) {
	return number(using(client, func(c *Client) (uint64, error) { return JoinOrCreate(c, room, RoomOptions{}) }))
}

func FlatPoll(client float64) (float64, error) {
	e, err := using(client, Poll)
	return float64(e.Type), err
}

func eventField(client float64, name string) (Value, error) {
	return using(client, func(c *Client) (Value, error) {
		return fieldValue(reflect.ValueOf(c.loop.current), "tandem_event", name)
	})
}

// fieldValue is a field of a struct, or with no name all of it.
func fieldValue(field reflect.Value, structName, name string) (Value, error) {
	if name != "" {
		if field = fieldNamed(field, name); !field.IsValid() {
			return Value{}, badRequest("there is no field %q; see %s in tandem.h", name, structName)
		}
	}
	if v, ok := field.Interface().(Value); ok {
		return v, noneUnless(v.Type != ValueNone)
	}
	encoded, err := Value{Type: ValueJSON, Data: appendJSON(nil, field)}.encode()
	return decode(encoded), err
}

func asNumber(v Value, err error) (float64, error) {
	if err == nil && v.Type != ValueBool && v.Type != ValueInteger && v.Type != ValueNumber {
		err = badValue("the value is not a number; read it as text")
	}
	return v.Number, err
}

func asText(v Value, err error) (string, error) {
	if err != nil || v.Type == ValueText {
		return string(v.Data), err
	}
	return ValueToJSON(v)
}

func FlatEventNumber(client float64, field string) (float64, error) {
	return asNumber(eventField(client, field))
}
func FlatEventText(client float64, field string) (string, error) {
	return asText(eventField(client, field))
}

func flatSet(client, holder float64, key string, v Value) (float64, error) {
	return number(using(client, func(c *Client) (uint64, error) { return Set(c, whole(holder), key, v, 0) }))
}

// FlatSetNumber sends a whole number as an integer, as JavaScript does.
func FlatSetNumber(client, holder float64, key string, x float64) (float64, error) {
	if x == math.Trunc(x) && math.Abs(x) <= 1<<53 {
		return flatSet(client, holder, key, integer(int64(x)))
	}
	return flatSet(client, holder, key, Value{Type: ValueNumber, Number: x})
}

func FlatSetText(client, holder float64, key, s string) (float64, error) {
	return flatSet(client, holder, key, text(s))
}

func flatGet(client, holder float64, key string) (Value, error) {
	return using(client, func(c *Client) (Value, error) { return Get(c, whole(holder), key) })
}

func FlatGetNumber(client, holder float64, key string) (float64, error) {
	return asNumber(flatGet(client, holder, key))
}
func FlatGetText(client, holder float64, key string) (string, error) {
	return asText(flatGet(client, holder, key))
}

func FlatSendText(client, to float64, name, s string) (float64, error) {
	options := SendOptions{To: int(min(whole(to), math.MaxInt32))}
	return number(using(client, func(c *Client) (uint64, error) { return Send(c, name, text(s), options) }))
}

func FlatSpawn(client float64, kind string) (float64, error) {
	return number(using(client, func(c *Client) (uint64, error) { return Spawn(c, kind, SpawnOptions{}) }))
}

func FlatIsDirect(client, peer float64) (float64, error) {
	info, err := using(client, func(c *Client) (PeerInfo, error) { return GetPeer(c, whole(peer)) })
	if info.Direct {
		return 1, nil
	}
	return 0, err
}

func FlatTrack(client float64, kind string, predict float64) (float64, error) {
	return number(using(client, func(c *Client) (Handle, error) { return Track(c, kind, TrackOptions{Predict: predict != 0}) }))
}

func FlatSetPose(tracker, object, x, y, angle float64) (float64, error) {
	pose := Pose{Position: Vec3{X: x, Y: y}, Rotation: Quat(motion.Angle(angle))}
	return using(tracker, func(t *Tracker) (float64, error) { return 1, TrackerSet(t, whole(object), pose) })
}

func FlatGetPose(tracker, object float64, part string) (float64, error) {
	pose, err := using(tracker, func(t *Tracker) (Pose, error) { return TrackerGet(t, whole(object)) })
	switch part {
	case "x":
		return pose.Position.X, err
	case "y":
		return pose.Position.Y, err
	case "angle":
		return motion.Quat(pose.Rotation).Angle(), err
	}
	return 0, badRequest(`a pose has the parts "x", "y" and "angle", and no %q`, part)
}
