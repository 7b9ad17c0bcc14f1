// Package plug has the shapes by which one of Tandem's packages fits into another's options. A shape has no
// method that a program can call or write, so the interface behind it stays free to change. Each such interface
// embeds its shape, each implementation embeds the matching mark, and the receiver asserts the interface back.
package plug

// The shapes.
type (
	Network      interface{ network() }      // a pump.Network
	Store        interface{ store() }        // a store.Store
	Admin        interface{ admin() }        // an operate.Plugin
	WebTransport interface{ webTransport() } // a webtrans.Plugin
)

// The marks.
type (
	IsNetwork      struct{}
	IsStore        struct{}
	IsAdmin        struct{}
	IsWebTransport struct{}
)

func (IsNetwork) network()           {}
func (IsStore) store()               {}
func (IsAdmin) admin()               {}
func (IsWebTransport) webTransport() {}
