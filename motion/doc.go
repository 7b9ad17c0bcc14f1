// Package motion makes other players move as if they were local.
//
// With [Track], each owner sends poses, and the others show them a moment in the past or
// predicted to the present:
//
//	karts := motion.Track(room, "kart", motion.Options{})
//	karts.Set(myKart, motion.Pose{Position: position, Rotation: rotation}) // each frame
//	for kart, pose := range karts.All() {
//		draw(kart, pose)
//	}
//
// With [SyncInputs], owners send only changes of input, and every peer runs the game's own
// physics. A [Ghost] is a recorded run. A [Driver] hides which of these, or a pad or a bot,
// moves a player.
//
// A game with a transport of its own has [Sender], [Receiver], [InputSender] and
// [InputReceiver], which take times and bytes.
package motion
