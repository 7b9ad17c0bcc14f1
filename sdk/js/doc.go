// Package js holds the tests of the JavaScript client that need a server or a browser.
// The client is in src, and docs/sdk-js.md is its manual.
package js
