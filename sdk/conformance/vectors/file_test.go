package vectors

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"flag"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tandem/tandem/motion"
)

var rewrite = flag.Bool("rewrite", false, "write the vectors anew")

type object = map[string]any

var (
	innermostList = regexp.MustCompile(`\[\n[^\[\]{}]*\]`)
	lineBreak     = regexp.MustCompile(`\n *`)
	fraction      = regexp.MustCompile(`-?\b\d+(\.\d+)?\b`)
)

// hold compares a file with what the code gives now.
func hold(t *testing.T, path string, content object) {
	t.Helper()
	content["version"] = 1
	got, err := json.MarshalIndent(content, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	got = append(innermostList.ReplaceAllFunc(got, func(list []byte) []byte { return lineBreak.ReplaceAll(list, nil) }), '\n')
	if *rewrite {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gotLines, wantLines := strings.Split(string(got), "\n"), strings.Split(string(bytes.ReplaceAll(want, []byte("\r"), nil)), "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if !alike(gotLines[i], wantLines[i]) {
			t.Fatalf("%s:%d has\n%s\nand the code gives\n%s\nIf that is meant, run with -rewrite and mend every SDK.", path, i+1, wantLines[i], gotLines[i])
		}
	}
}

// alike lets a last digit differ, as it may between processors.
func alike(a, b string) bool {
	if a == b {
		return true
	}
	if strings.Contains(a, `"`) || fraction.ReplaceAllString(a, "0") != fraction.ReplaceAllString(b, "0") {
		return false
	}
	others := fraction.FindAllString(b, -1)
	for i, text := range fraction.FindAllString(a, -1) {
		x, _ := strconv.ParseFloat(text, 64)
		if y, _ := strconv.ParseFloat(others[i], 64); math.Abs(x-y) > 1.5e-4 {
			return false
		}
	}
	return true
}

func fromHex(t *testing.T, text string) []byte {
	t.Helper()
	b, err := hex.DecodeString(text)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func rounded(numbers ...float64) []float64 {
	for i, x := range numbers {
		// Adding zero turns -0 into 0.
		numbers[i] = math.Round(x*1e4)/1e4 + 0
	}
	return numbers
}

func xyz(v motion.Vec3) []float64  { return rounded(v.X, v.Y, v.Z) }
func xyzw(q motion.Quat) []float64 { return rounded(q.X, q.Y, q.Z, q.W) }
