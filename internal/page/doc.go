// Package page is what the transports need from the browser's page: promises,
// bytes and whether the tab is hidden.
package page
