package table

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

var pings = []Column{{Name: "t"}, {Name: "rtt_ms", MayBeEmpty: true}}

func read(t *testing.T, content string, columns ...Column) (*Table, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("in.csv", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read("in.csv", columns...)
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

const plain = "t,rtt_ms\n0,48.5\n0.5,\n1,1250.125\n"

var spellings = map[string]string{
	"plain":               plain,
	"no last newline":     strings.TrimSpace(plain),
	"BOM":                 "\ufeff" + plain,
	"UTF-16 LE":           inUTF16(binary.LittleEndian, "\ufeff"+plain),
	"UTF-16 BE":           inUTF16(binary.BigEndian, "\ufeff"+plain),
	"UTF-16 with no BOM":  inUTF16(binary.LittleEndian, plain),
	"CRLF":                strings.ReplaceAll(plain, "\n", "\r\n"),
	"CR":                  strings.ReplaceAll(plain, "\n", "\r"),
	"tabs":                strings.ReplaceAll(plain, ",", "\t"),
	"aligned with spaces": "  t    rtt_ms\n  0    48.5\n0.5\n  1    1250.125  \n",
	"German Excel":        "sep=;\nt;rtt_ms\n0;48,5\n0,5;\n1;1.250,125\n;\n",
	"French thousands":    "t;rtt_ms\n0;48,5\n0,5;\n1;1\u202f250,125\n",
	"quoted commas":       "t,rtt_ms\n0,\"48,5\"\n\"0,5\",\"\"\n1,\"1250,125\"\n",
	"quoted thousands":    "t,rtt_ms\n0,48.5\n0.5,\n1,\"1,250.125\"\n",
	"spaces and quotes":   " \"t\" , \"rtt_ms\" \n \"0\" , 48.5\n0.5 , \n1,\u00a01250.125\n",
	"order and case":      "RTT (ms),T\n48.5,0\n,0.5\n1250.125,1\n",
	"extra columns":       ",t,note,rtt_ms,\n1,0,\"a, \"\"b\"\"\nc\",48.5,\n2,0.5,5\" tall,,\n3,1,caf\xe9,1250.125,\n",
	"title":               "Pings; \"Monday, by the window\n\n" + plain,
	"title lists columns": "# columns: t rtt_ms\n\n" + plain,
	"comments and gaps":   "t,rtt_ms\n# first\n0,48.5\n\n,\n  // next\n0.5,\n1,1250.125\n\n",
	"NumPy":               "# t,rtt_ms\n0.0e+00,4.85e+01\n5.0e-01,nan\n1.0e+00,1.250125e+03\n",
	"R":                   "\"t\",\"rtt_ms\"\n0,48.5\n0.5,NA\n1,1250.125\n",
	"Markdown fence":      "```csv\n" + plain + "```\n",
}

func TestEverySpellingGivesTheSameNumbers(t *testing.T) {
	for name, content := range spellings {
		t.Run(name, func(t *testing.T) {
			table, err := read(t, content, pings...)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := fmt.Sprint(table.values), "[0 48.5 0.5 NaN 1 1250.125]"; got != want {
				t.Errorf("read %s, want %s", got, want)
			}
		})
	}
}

func TestTheRestOfTheFileSettlesADoubtfulMark(t *testing.T) {
	for _, content := range []string{"t;rtt_ms\n0;1,234\n0,5;2\n", "t;rtt_ms\n0;1.234\n1;2\n"} {
		table, err := read(t, content, pings...)
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Row(0)[1]; got != 1.234 {
			t.Errorf("%q: read %v, want 1.234", content, got)
		}
	}
}

func TestABadFileIsNamedByLineAndValue(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{" \n", "in.csv is empty"},
		{"PK\x03\x04\x00\x00", "in.csv is not a text file"},
		{"0,1\n2,3\n", "in.csv has no header; its first line should name the columns t,rtt_ms"},
		{"title\nt;ping\n0;1\n", `in.csv:2: the header "t;ping" lacks rtt_ms`},
		{"t,rtt_ms,T\n0,1,2\n", "in.csv:1: two columns are named t"},
		{"t,rtt_ms\n\n", "in.csv has no rows"},
		{"t,rtt_ms\r\n\r\n# c\r\n0,fast\r\n", `in.csv:4: rtt_ms is "fast", which is not a number`},
		{"t,rtt_ms,note\n0,1,\"a\nb\"\n1,inf\n", `in.csv:4: rtt_ms is "inf"`},
		{"t,rtt_ms\n0,1e999\n", `rtt_ms is "1e999"`},
		{"t,rtt_ms\n0,0x10p0\n", `rtt_ms is "0x10p0"`},
		{"t;rtt_ms\n0;1,23,4\n", `rtt_ms is "1,23,4"`},
		{"t;rtt_ms\n0;1 234,567.8\n", `rtt_ms is "1 234,567.8"`},
		{"t,rtt_ms\n0,1\n#REF!,2\n", `in.csv:3: t is "#REF!"`},
		{"t,rtt_ms\n,1\n", "in.csv:2: t is empty"},
		{"t,rtt_ms\n0,5,48,5\n", `in.csv:2: the row "0,5,48,5" has 4 cells and the header 2`},
		{"t,rtt_ms,note\n0,1,\"open\n1,2,\n", "in.csv:2: a quote opens here and never closes"},
		{"t;rtt_ms\n0;1,234\n", `in.csv:2: rtt_ms is "1,234", which may be a decimal or thousands`},
		{"t,rtt_ms\n0.5,\"1,234\"\n", `in.csv:2: rtt_ms is "1,234", which may be`},
		{"t;rtt_ms\n0;1.234\n0,5;2\n", `in.csv:2: rtt_ms is "1.234", which may be`},
		{"t,rtt_ms\n0," + strings.Repeat("y", 999), `yyy…"`},
	} {
		if _, err := read(t, c.content, pings...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestAnOptionalColumnMayBeAbsent(t *testing.T) {
	table, err := read(t, "t\n−1\n", Column{Name: "w", Optional: true}, Column{Name: "t"})
	if err != nil {
		t.Fatal(err)
	}
	if row := table.Row(0); table.Has(0) || !table.Has(1) || !math.IsNaN(row[0]) || row[1] != -1 {
		t.Errorf("has w: %v, has t: %v, row %v", table.Has(0), table.Has(1), row)
	}
}

func TestTimesAreExactAndNeverFall(t *testing.T) {
	times := func(rows string) ([]time.Duration, error) {
		table, err := Parse("in.csv", "t\n"+rows, pings[0])
		if err != nil {
			t.Fatal(err)
		}
		return table.Times(0)
	}
	want := []time.Duration{-time.Second, 1001 * time.Millisecond, 1001 * time.Millisecond}
	if got, err := times("-1\n1.001\n1.001"); !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for rows, want := range map[string]string{
		"2\n\n1.5":      "in.csv:4: t goes back from 2 to 1.5; sort the rows by t",
		"1700000000000": "in.csv:2: t is 1700000000000, which is out of range; give it in seconds",
	} {
		if _, err := times(rows); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(file.Name(), pings...); err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("got %v, want the limit", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, content := range spellings {
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Parse("in.csv", decode(data), pings...)
		if err != nil {
			if message := err.Error(); !strings.HasPrefix(message, "in.csv") || strings.Contains(message, "\n") {
				t.Fatalf("the error is not one line that names the file: %q", message)
			}
			return
		}
		for i := range table.Len() {
			if row := table.Row(i); math.IsNaN(row[0]) || math.IsInf(row[0], 0) || math.IsInf(row[1], 0) {
				t.Fatalf("row %d is %v", i, row)
			}
		}
	})
}
