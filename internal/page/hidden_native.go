//go:build !js

package page

// Hidden is false outside a browser.
func Hidden() bool { return false }
