// Package couch is for several players on one machine. It knows no engine and reads no clock.
//
// A [Couch] turns the pads and keys that the game reports each frame into players who drop
// in and out, each with an [Input]. [Bind] gives them seats in a room, beside online players.
// A [Camera] frames them all, [Split] gives each a part of the screen, and a [Leash] brings
// back one who has fallen behind.
package couch
