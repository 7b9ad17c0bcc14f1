// Package api is the C library in plain Go: one function for each in tandem.h, which
// documents them. tandem_link_write is LinkWrite, and so on.
package api
