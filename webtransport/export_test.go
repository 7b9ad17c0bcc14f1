package webtransport

// NewSession lets the tests' native client use the server's half of a session.
var NewSession = newSession
