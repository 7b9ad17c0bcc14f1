// Package cborjson shows CBOR values as JSON, the same for the pipe and the dashboard.
package cborjson

// CBOR's major types, in the top three bits of an item's first byte.
const (
	MajorUnsigned = iota << 5
	MajorNegative
	MajorBytes
	MajorText
	MajorList
	MajorMap
	MajorTag
	MajorSimple
)

// Items of one byte.
const (
	False = MajorSimple | 20
	True  = MajorSimple | 21
	Null  = MajorSimple | 22
)

// DeepestValue bounds recursion both ways. No server's value_depth is near it.
const DeepestValue = 1000
