package tandemtest

// BlockUDP drops the client's UDP packets both ways, as some networks do, or lets
// them through again. A client that may use WebSocket falls back to it, and stays
// there until its connection next breaks.
func (c *Client) BlockUDP(blocked bool) { c.host.BlockUDP(blocked) }
