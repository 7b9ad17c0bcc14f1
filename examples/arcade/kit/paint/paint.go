// Package paint holds the script that paints a kit.Canvas in a browser.
package paint

import _ "embed" // for the script

// Script is an ES module that exports paint(canvas, width, height, ops, texts).
//
//go:embed paint.js
var Script []byte
