package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/limits"
)

const clean = "listen = \"0.0.0.0:7777\"\n\n[limits]\nroom_players = 16\n"

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := File{Listen: "0.0.0.0:7777", Limits: map[string]int{"room_players": 16}}
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ToUpper(clean)} {
		path := filepath.Join(t.TempDir(), "tandem.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestOriginsAndHostKeysKeepTheirSpelling(t *testing.T) {
	file, err := Parse("origins = [\"https://game.example\"]\n[host_keys]\nRace = \"Secret\"")
	if err != nil || len(file.Origins) != 1 || file.HostKeys["Race"] != "Secret" {
		t.Errorf("it gave %+v, %v", file, err)
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\nlissen = \"x\"":               `line 2: there is no setting "lissen"`,
		"loops = \"two\"":                "line 1",
		"listen = 0.0.0.0:7777":          "line 1",
		"[limits]\nroom_dogs = 1":        `no limit named "room_dogs"`,
		"[host_keys]\nrace = \"\"":       `host key of app "race" is empty`,
		"[limits]\nrooms = 0":            "rooms is 0, but must be from 1",
		"[limits]\nrooms = 1\nROOMS = 2": "twice",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := Parse(text); err == nil {
			if _, err := limits.Changed(file.Limits); err != nil {
				t.Errorf("%q was taken, but %v", text, err)
			}
		}
	})
}
