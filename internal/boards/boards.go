// Package boards keeps leaderboards in a store, and ranks them in memory.
package boards

// Boards are all the leaderboards of a deployment.
type Boards struct{}
