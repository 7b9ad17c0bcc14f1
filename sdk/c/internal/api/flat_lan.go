package api

import (
	"math"
	"reflect"
)

func FlatHostLAN(app, name string) (float64, error) {
	if app == "" || name == "" {
		return 0, badRequest("a game on a LAN needs an app and a name")
	}
	return number(ServerStart(ServerOptions{LANApp: app, LANName: name}))
}

func FlatFinderStart(app string) (float64, error) {
	return number(FinderStart(FinderOptions{App: app}))
}

func FlatFinderPoll(finder float64) (float64, error) {
	count, err := using(finder, FinderPoll)
	return float64(count), err
}

func foundField(finder, index float64, name string) (Value, error) {
	return using(finder, func(f *Finder) (Value, error) {
		found, err := FinderGet(f, int(min(whole(index), math.MaxInt32)))
		if err != nil {
			return Value{}, err
		}
		return fieldValue(reflect.ValueOf(found), "tandem_found", name)
	})
}

func FlatFoundNumber(finder, index float64, field string) (float64, error) {
	return asNumber(foundField(finder, index, field))
}

func FlatFoundText(finder, index float64, field string) (string, error) {
	return asText(foundField(finder, index, field))
}
