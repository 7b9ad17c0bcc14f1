// Package project has no code. Its tests hold the repository as a whole to its
// rules: the manual matches the code, and imports point one way.
package project
