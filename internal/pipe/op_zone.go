package pipe

import "github.com/tandem/tandem"

func parseZones(f *fields) change {
	zones, limited := f.texts("zones"), f.has("zones")
	return change{ask: func(room *tandem.Room, _ *record) {
		if limited {
			room.WatchZones(zones...)
		} else {
			room.WatchAllZones()
		}
	}}
}

func parseMove(f *fields) change {
	id := parseObject(f)
	f.require("zone")
	zone := f.text("zone")
	return change{ask: func(room *tandem.Room, _ *record) { room.Object(id).SetZone(zone) }}
}
