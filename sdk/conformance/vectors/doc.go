// Package vectors holds JSON files that every SDK's own tests read. Its tests write them
// from the Go code, and hold that code to them. README.md has their formats.
package vectors
