// Package conformance holds every SDK to the same behaviour. It has only tests, which
// README.md describes.
package conformance
