package authority

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/baseline"
	"github.com/tandem/tandem/internal/snapshot"
	"github.com/tandem/tandem/internal/wire"
	"github.com/tandem/tandem/motion"
)

// The names of these types are in the recorded description.
type (
	goldenKeys struct {
		Run  float64 `net:"step=0.125,min=-1,max=1"`
		Jump Press
	}
	goldenHero struct {
		Entity
		Pos    motion.Vec2
		Secret int `net:"host"`
	}
	goldenSound struct{ Loud, Pitch int }
)

const goldenID = ID(1)<<57 | 290<<24 | 3<<16 | 1

func goldenCatalogue(t *testing.T) *catalogue {
	c, err := newCatalogue(&Rules[goldenKeys]{Types: []Type{Kind[goldenHero]{}, Effect[goldenSound]{}}, Step: func(*World[goldenKeys]) {}})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// A golden is a payload as it is written today, and a reader with what that must give.
type golden struct {
	today []byte
	read  func(recorded []byte) any
	want  any
}

func goldenRow(x, secret int64) []int64 { return []int64{2, 3, 0, 280, 5, x, -40, secret} }

func goldenInputs(c *catalogue) golden {
	want := inputs{term: 2, hash: c.hash, keyframes: true, sitting: 3, effects: 70, ack: []byte{0x10, 1}, party: party{4, 300}, commands: []command{
		{300, sightAt(290.5, 288, 291), []int64{8, 1, -8, 0}},
		{301, sightAt(291.5, 291, 294), []int64{8, 1, -8, 0}},
		{302, sightAt(292.25, 291, 294), []int64{8, 0, 3, 1}},
	}}
	return golden{want.append(nil), func(b []byte) any {
		r := wire.NewReader(b)
		var m inputs
		sort := r.Byte()
		m.readHead(&r)
		m.readCommands(&r, 2, want.party)
		m.rows = nil
		return []any{sort, m, r.Err()}
	}, []any{inputsPayload, want, nil}}
}

// hostPayload is all that a client reads in a snapshot, a part or a payload of effects.
type hostPayload struct {
	sort   byte
	report report
	rows   map[ID][]int64
	trails map[ID][]int64
}

func readHostPayload(c *catalogue, b []byte) any {
	r := wire.NewReader(b)
	p := hostPayload{sort: r.Byte(), report: report{term: r.Uint(), tick: int64(r.Uint())}}
	if p.sort == effectsPayload {
		p.report.readOverflow(&r, c)
		return []any{p, r.Err()}
	}
	if p.sort == snapshotPayload {
		p.report.read(&r, c)
		c.readTrails(p.report.trailData, func(id ID, differences []int64) { p.trails = map[ID][]int64{id: differences} })
		p.report.trailData = nil
	}
	err := snapshot.NewDecoder(c.wireKinds()).Decode(p.report.tick, r.Rest(), func(id uint64, row []int64) { p.rows = map[ID][]int64{ID(id): row} }, nil)
	return []any{p, err}
}

func addGoldensOfTheHost(all map[string]golden, c *catalogue) {
	var part []byte
	snapshot.NewEncoder(c.wireKinds()).Encode(300, []snapshot.Entity{{ID: uint64(goldenID), Row: goldenRow(1500, 9), Must: true}}, 0, leastPart, leastPart,
		func(_ int, made []byte) { part = append(part, made...) })
	effects := []effect{{tick: 297, source: goldenID, row: []int64{-2, 440}}, {tick: 300, row: []int64{1, 0}}}
	whole := report{
		term: 2, tick: 300, paused: 12, greeting: true, hash: c.hash, seed: 0x0102030405060708, sitting: 3, playing: true, kept: 1, heard: 304,
		timed: true, worst: 299, lateness: -1.375, effects: effects, firstOf: 70, someWait: true,
	}
	overflow := report{term: 2, tick: 300, effects: effects, firstOf: 72, someWait: true}
	trail := []int64{0, 0, 0, 0, 0, -10, 3, 0, 0, 0, 0, 0, 1, -21, 1 << 40, 0}
	coder := newTrailWriter(nil)
	coder.write(c.kinds[0], goldenID, trail)
	trailed := whole
	trailed.trailData = coder.finish()

	rows := map[ID][]int64{goldenID: goldenRow(1500, 0)}
	add := func(name string, today []byte, want hostPayload) {
		all[name] = golden{today, func(b []byte) any { return readHostPayload(c, b) }, []any{want, nil}}
	}
	add("snapshot", append(trailed.append(nil), part...), hostPayload{snapshotPayload, whole, rows, map[ID][]int64{goldenID: trail}})
	add("part", append(appendPartHead(nil, partPayload, 2, 300), part...), hostPayload{partPayload, report{term: 2, tick: 300}, rows, nil})
	add("effects", overflow.appendOverflow(nil), hostPayload{effectsPayload, overflow, nil, nil})
	// With one flag each, no two can change places unnoticed.
	for name, m := range map[string]report{
		"greeting": {greeting: true, hash: c.hash, seed: 1, sitting: 2}, "playing": {playing: true, kept: 2, heard: 299},
		"timed": {timed: true, worst: 301, lateness: 2}, "sounding": {effects: effects}, "waiting": {someWait: true},
	} {
		m.term, m.tick = 2, 300
		add("snapshot."+name, append(m.append(nil), part...), hostPayload{snapshotPayload, m, rows, nil})
	}
}

// goldenAck is of four parts, of which the second and the last were lost.
func goldenAck(c *catalogue) golden {
	send := func(arrive func(tick int64, part []byte)) *snapshot.Encoder {
		e := snapshot.NewEncoder(c.wireKinds())
		for tick := int64(1); tick <= 4; tick++ {
			e.Encode(tick, nil, 0, leastPart, leastPart, func(_ int, part []byte) { arrive(tick, part) })
		}
		return e
	}
	d, want := snapshot.NewDecoder(c.wireKinds()), snapshot.Receipt{Tick: 3}
	send(func(tick int64, part []byte) {
		if tick%2 == 1 && d.Decode(tick, part, nil, nil) == nil {
			want.Bytes += uint64(len(part))
		}
	})
	return golden{d.AppendAck(nil), func(b []byte) any {
		e := send(func(int64, []byte) {})
		err := e.Ack(b)
		return []any{e.Receipt(), err}
	}, []any{want, nil}}
}

func goldenHandOver(c *catalogue) golden {
	heroes := table{[]ID{goldenID, goldenID + 1<<24}, append(goldenRow(1500, 9), goldenRow(-7, 4711)...), 8}
	want := handOver{frame: frame{300, []table{heroes}}, paused: 12, seed: 0x0102030405060708, joined: party{2, 300}}
	return golden{want.append(nil, c), func(b []byte) any {
		var m handOver
		err := m.read(b, c)
		return []any{m, err}
	}, []any{want, nil}}
}

func TestPayloadsKeepToTheBaseline(t *testing.T) {
	c := goldenCatalogue(t)
	all := map[string]golden{
		"inputs": goldenInputs(c), "ack": goldenAck(c), "hand-over": goldenHandOver(c),
		"refusal": {append([]byte{refusalPayload}, c.description...), func(b []byte) any { return []any{b[0], c.compare(b[1:])} }, []any{refusalPayload, nil}},
	}
	addGoldensOfTheHost(all, c)
	for _, line := range baseline.Read(t, "payloads") {
		name, digits, _ := strings.Cut(line, " ")
		recorded, _ := hex.DecodeString(digits)
		if g, known := all[name]; known && !reflect.DeepEqual(g.read(recorded), g.want) {
			t.Errorf("a release's %s reads as\n%+v, and not\n%+v", name, g.read(recorded), g.want)
		}
	}
	var lines []string
	for name, g := range all {
		lines = append(lines, fmt.Sprintf("%s %x", name, g.today))
	}
	baseline.Check(t, "payloads", lines)
}
