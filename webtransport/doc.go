// Package webtransport lets browsers reach a server over WebTransport.
package webtransport
