package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func mixedReport() report {
	sound := sample{CostMicros: 3, Delivered: 0.99999, AgeP50: 12.5, AgeP99: 20, ServerCore: 0.17, GeneratorCore: 0.3, Resident: 400 * 5120}
	peer := sample{CostMicros: 6, Delivered: 1, AgeP50: 0.2, AgeP99: 1, ServerCore: 0.34, GeneratorCore: 0.4, Resident: 400 * 512}
	full := sample{CostMicros: 15, Delivered: 0.9, AgeP50: 80, AgeP99: 900, ServerCore: 0.8, GeneratorCore: 0.99, Void: "generator full"}
	rows := summarize([]outcome{
		ran(tandem, 400, sound, sound, sound),
		ran(enet, 400, peer, full, peer),
		ran(colyseus, 400, full, full, full),
		{scenario: scenario{enetTick, 1600}, failures: []string{"no port", "no port", "no port"}},
	})
	return report{RoomSize: 8, Runs: 3, Seconds: 10, Rows: rows, Targets: judge(rows)}
}

func TestTheTableShowsSoundVoidAndFailedRows(t *testing.T) {
	const want = `Rooms of 8, a 32-byte update 20 times a second. Medians of 10 s runs.

clients  server             CPU an update  delivered  age p50  age p99   server core  generator core  memory a client         runs
400      Tandem             3.00 µs        99.99%     12.5 ms  20.0 ms   17%          30%             5.0 KiB (against idle)  3
400      ENet, at once      6.00 µs        100.00%    0.2 ms   1.0 ms    34%          40%             0.5 KiB (against idle)  2, and 1 void
400      Colyseus, at once  15.00 µs       90.00%     80.0 ms  900.0 ms  80%          99%             0.0 KiB (against idle)  VOID: generator full
1600     ENet, 50 ms tick   -              -          -        -         -            -               -                       0, and 3 failed

Tandem's target                            bound             measured  verdict
400 clients: CPU beside ENet, at once      at most 0.55×     0.50×     met
400 clients: CPU beside Colyseus, at once  at most 0.30×     0.20×     void
1600 clients: CPU beside ENet, 50 ms tick  at most 1.00×     -         not measured
400 clients: median age                    at most 12.0 ms   12.5 ms   missed
1600 clients: median age                   at most 12.0 ms   -         not measured
2400 clients: delivered                    at least 99.90%   -         not measured
memory for each added client, 400 to 1600  at most 16.0 KiB  -         not measured
`
	var got strings.Builder
	if err := mixedReport().writeText(&got); err != nil || got.String() != want {
		t.Errorf("got (error %v):\n%s\nwant:\n%s", err, &got, want)
	}
}

func TestJSONHoldsEveryRunAndVerdict(t *testing.T) {
	var printed strings.Builder
	if err := mixedReport().writeJSON(&printed); err != nil {
		t.Fatal(err)
	}
	var got report
	if err := json.Unmarshal([]byte(printed.String()), &got); err != nil {
		t.Fatal(err)
	}
	if r := got.Rows[1]; r.Setup != "enet" || r.Median.CostMicros != 6 || len(r.Samples) != 3 || r.Samples[1].Void == "" {
		t.Errorf("ENet's row is %+v", r)
	}
	if r := got.Rows[3]; r.Median != nil || len(r.Failures) != 3 {
		t.Errorf("the failed row is %+v", r)
	}
	if v := got.Targets[0]; *v.Figure != 0.5 || v.Status != met {
		t.Errorf("the first verdict is %+v", v)
	}
}
