//go:build !linux && !darwin

package websock

// Elsewhere the only knob is the whole send buffer, which would cap the rate too.
func limitUnsent(uintptr) {}
