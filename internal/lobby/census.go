package lobby

// A census counts a shelf at one of its revisions.
type census struct {
	revision       uint64
	rooms, players int
}

// Census counts the rooms that an app's list shows, and their players.
func (d *Directory) Census(app App) (rooms, players int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	shelf := d.shelves[app]
	if shelf == nil {
		return 0, 0
	}
	if shelf.census.revision != shelf.revision {
		shelf.census = census{revision: shelf.revision}
		for _, entry := range shelf.entries {
			if !entry.hidden && !entry.dormant {
				shelf.census.rooms++
				shelf.census.players += entry.listing.Players
			}
		}
	}
	return shelf.census.rooms, shelf.census.players
}
