// Package tandem is the client that a game uses to play in a room.
//
// A game declares its properties, messages and streams once, with their types,
// and then uses them in its loop:
//
//	var Chat = tandem.Message[string]("chat")
//
//	client := tandem.Connect("localhost:7777", tandem.Options{App: "race", Name: "Ada"})
//	room, err := client.QuickJoin(tandem.RoomOptions{}).Wait(ctx)
//	Chat.Handle(room, func(from tandem.Peer, line string) { log.Println(from.Name(), line) })
//	for range frames {
//		client.Poll()
//		Chat.Send(room, tandem.Others, "hello")
//	}
//
// A client and all that it hands out belong to one goroutine. Nothing blocks but
// Wait and Close, and handlers run only inside Poll. A background pump keeps the
// connection alive however long the game is busy.
//
// The room that a game reads is what the server has confirmed. Asking for a
// change returns a [Request], which is done once the change has been seen.
package tandem
