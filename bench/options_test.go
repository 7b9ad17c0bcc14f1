package main

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func TestFlagsChooseTheRows(t *testing.T) {
	for args, want := range map[string][]scenario{
		"": {
			{tandem, 400}, {enet, 400}, {colyseus, 400}, {enetTick, 400},
			{tandem, 1600}, {enetTick, 1600}, {colyseusTick, 1600},
			{tandem, 2400},
		},
		"--only tandem":                  {{tandem, 400}, {tandem, 1600}, {tandem, 2400}},
		"--only enet,colyseus-tick":      {{enet, 400}, {colyseusTick, 1600}},
		"--clients 2400,1600,2400":       {{tandem, 1600}, {enetTick, 1600}, {colyseusTick, 1600}, {tandem, 2400}},
		"--only enet --clients 400,1600": {{enet, 400}, {enet, 1600}},
		"--clients 80":                   {{tandem, 80}, {enet, 80}, {colyseus, 80}, {enetTick, 80}, {colyseusTick, 80}},
	} {
		got, err := parseOptions(strings.Fields(args), io.Discard)
		if err != nil || !slices.Equal(got.plan, want) {
			t.Errorf("%q plans %v (error %v), want %v", args, got.plan, err, want)
		}
	}
}

func TestBadFlagsSayWhatIsAccepted(t *testing.T) {
	for args, want := range map[string]string{
		"--only photon":               "choose from tandem, enet",
		"--clients 100":               "multiples of the room size",
		"--clients 0":                 "multiples of the room size",
		"--room-size 32 --clients 80": "the room size, 32",
		"--room-size 32":              "needs --clients",
		"--room-size 1":               "from 2 to 128",
		"--runs 0":                    "at least 1",
		"--duration 1ms":              "from 1s to 1h",
		"--fast":                      "--help",
		"tandem":                      "unexpected argument",
	} {
		if _, err := parseOptions(strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an error with %q", args, err, want)
		}
	}
}
