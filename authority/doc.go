// Package authority runs a game on its host, and hides the delay from everyone else.
//
// The rules are one step function over plain structs. It runs on the host for the whole
// world, and on each client for what that client predicts:
//
//	func step(w *authority.World[Input]) {
//		for hero := range authority.Each[Hero](w) {
//			move(hero, w.Input(hero.Player))
//			for coin := range authority.Each[Coin](w.SeenBy(hero.Player)) {
//				if touches(hero, coin) && w.Remove(coin) {
//					hero.Coins++
//					w.Emit(Clink{})
//				}
//			}
//		}
//	}
//
// [Play] starts it in a room. In each frame the game gives its players' inputs, calls
// [Game.Update], and draws [Game.Drawn]. [SyncTest] checks that the rules can be replayed.
package authority
