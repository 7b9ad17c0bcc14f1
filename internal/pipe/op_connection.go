package pipe

import "github.com/tandem/tandem"

// atOnce is an action that needs neither a room nor the server, and cannot fail.
func atOnce(do func(*Pipe) record) action {
	return action{local: true, run: func(p *Pipe, r *request) error {
		p.answer(r, do(p), nil)
		return nil
	}}
}

func parseDrop(*fields) action {
	return atOnce(func(p *Pipe) record {
		// What was asked before is on its way when the connection breaks.
		p.client.Flush()
		p.client.Reconnect()
		return nil
	})
}

func parsePause(*fields) action   { return pausing(true) }
func parseUnpause(*fields) action { return pausing(false) }

func pausing(paused bool) action {
	return atOnce(func(p *Pipe) record {
		p.setPaused(paused)
		return nil
	})
}

func (p *Pipe) setPaused(paused bool) {
	if p.paused = paused; paused {
		p.client.Pause()
	} else {
		p.client.Unpause()
	}
}

func parseConnection(*fields) action {
	return atOnce(func(p *Pipe) record {
		c := p.client
		return record{}.text("transport", c.Stats().Transport).text("region", c.Region()).
			flag("reconnecting", c.Reconnecting()).text("account", c.Account())
	})
}

func parseRegions(*fields) action {
	return action{run: func(p *Pipe, r *request) error {
		p.client.Regions().Then(func(regions tandem.Regions, err error) {
			p.answer(r, record{}.raw("regions", listJSON(regions, p.regionJSON)), err)
		})
		return nil
	}}
}

func (p *Pipe) regionJSON(region tandem.Region) []byte {
	r := record{}.text("name", region.Name).text("address", region.Address)
	if region.Err != nil {
		return r.merge(p.failure(region.Err)).json()
	}
	return r.float("ping_ms", milliseconds(region.Ping)).json()
}
