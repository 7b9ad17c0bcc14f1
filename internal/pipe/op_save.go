package pipe

import (
	"time"

	"github.com/tandem/tandem"
)

func parseSave(f *fields) action {
	f.require("slot")
	slot := f.text("slot")
	return action{stored: true, run: inRoom(func(p *Pipe, r *request, room *tandem.Room) error {
		room.Save(slot).Then(func(err error) { p.answer(r, nil, err) })
		return nil
	})}
}

func parseSaves(*fields) action {
	return action{stored: true, run: func(p *Pipe, r *request) error {
		p.client.Saves().Then(func(saves []tandem.Save, err error) {
			p.answer(r, record{}.raw("saves", listJSON(saves, saveJSON)), err)
		})
		return nil
	}}
}

func saveJSON(s tandem.Save) []byte {
	return record{}.text("slot", s.Slot).text("when", s.When.UTC().Format(time.RFC3339)).text("version", s.Version).number("size", int64(s.Size)).json()
}

func parseUnsave(f *fields) action {
	f.require("slot")
	slot := f.text("slot")
	return action{stored: true, run: func(p *Pipe, r *request) error {
		p.client.DeleteSave(slot).Then(func(err error) { p.answer(r, nil, err) })
		return nil
	}}
}
