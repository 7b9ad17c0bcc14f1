// Command library is the C library, when built with -buildmode=c-shared. It only checks
// and converts arguments and results; package api does the work.
package main

//go:generate go run -C .. ./internal/glue

func main() {}
