package main

import (
	"testing"

	"github.com/tandem/tandem/examples/arcade/isles"
)

// openFile is in place of the browser's own dialog.
const openFile = `(file => {
	const picked = new DataTransfer(), picker = document.getElementById("save-file");
	picked.items.add(new File([file], "isles.tandemsave"));
	picker.files = picked.files;
	return picker.dispatchEvent(new Event("change"));
})`

func TestIslesIsSavedOnlineAndContinuedFromAFileOffline(t *testing.T) {
	h := newHall(t, options{noBots: true})
	ada := h.open("Ada", h.url(""))
	ada.start(isles.Game, "create")
	ada.until("the round is under way", func(s state) bool { return s.Status == "Playing" })
	ada.click("#save-button")
	ada.shows("#toasts p", "The game is saved")
	ada.shoot("isles-saved")
	ada.click("#tools [value=leave]")

	ada.shows(".saved", "co-op")
	var done bool
	ada.Eval(`!!(arcadeScript.download = (name, bytes) => { globalThis.downloaded = bytes })`, &done)
	ada.click(".saved [value=export]")
	ada.WaitFor("!!globalThis.downloaded")
	ada.Eval(openFile+"(downloaded.slice(0, 50))", &done)
	ada.shows("#notice p", "truncated")
	ada.click("#notice button")

	ada.Eval(openFile+"(downloaded)", &done)
	if s := ada.until("the file is open", anyState); s.Status != "Playing" || s.Code != "" {
		t.Errorf("it starts as %+v", s.View)
	}
	ada.click("#save-button")
	ada.shows("#toasts p", "The game is saved")
	ada.click("#tools [value=leave]")
	ada.shows(".saved", "offline")
	ada.shows("#lobby .online", "live")
	ada.shoot("saved-games")
}
