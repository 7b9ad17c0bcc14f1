// Package motion makes other players move as if they were local.
package motion
