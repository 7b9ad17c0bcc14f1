package api

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// A Status is the number of an error code.
type Status int32

// The codes that only this library has.
const (
	none      fault.Code = "none"
	badHandle fault.Code = "bad_handle"
	busy      fault.Code = "busy"
	internal  fault.Code = "internal"
)

var errNone = fault.New(none, "there is nothing to give")

var statuses = func() map[fault.Code]Status {
	byCode := map[fault.Code]Status{}
	for status, name := range statusNames {
		byCode[fault.Code(name)] = status
	}
	return byCode
}()

// Explain gives what C sees of an error. One without a code is a bad request.
func Explain(err error) (status Status, detail, limit string) {
	if err == nil {
		return StatusOK, "", ""
	}
	if typed, ok := errors.AsType[*fault.Error](err); ok {
		limit = typed.Limit
	}
	code, ok := errors.AsType[fault.Code](err)
	if !ok {
		code = fault.BadRequest
	}
	if status = statuses[code]; status == StatusOK {
		status = StatusUnknown
	}
	return status, err.Error(), limit
}

// Panicked is the error for what recover returned.
func Panicked(cause any) error {
	return fault.New(internal, "a fault in Tandem's library: %v\n%s", cause, debug.Stack())
}

func badRequest(format string, args ...any) error {
	return &fault.Error{Code: fault.BadRequest, Detail: fmt.Sprintf(format, args...)}
}

func noneUnless(found bool) error {
	if !found {
		return errNone
	}
	return nil
}

// mostSeconds is 126 years, so that two durations can be added.
const mostSeconds = 4e9

// Duration converts seconds, to the nearest nanosecond.
func Duration(name string, seconds float64) (time.Duration, error) {
	if !(math.Abs(seconds) <= mostSeconds) {
		return 0, badRequest("%s is %v, which is no number of seconds", name, seconds)
	}
	return time.Duration(math.Round(seconds * float64(time.Second))), nil
}
