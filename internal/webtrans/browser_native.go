//go:build !js

package webtrans

// Browser is nil outside a browser: a native client has UDP.
func Browser() API { return nil }
