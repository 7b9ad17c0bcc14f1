package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// An adminVerb is one route of the admin API as a command.
type adminVerb struct {
	// use names the arguments. Each is the parameter of that name, but FILE, which takes the answer.
	use, route, short, example string
	// flags are more parameters, and columns the fields of a table's rows.
	flags, columns string
}

const (
	listFlags     = "app find limit"
	playerColumns = "app name account address transport rtt_ms jitter_ms loss away room node"
	eventsRoute   = "GET api/events"
)

var adminVerbs = []adminVerb{
	{"nodes", "GET api/nodes", "List the nodes", "", "", "id address state sessions rooms memory_bytes uptime_s"},
	{"drain [NODE]", "POST api/drain", "Have a node hand its rooms over and take no more players", "10.0.0.2:7777", "", ""},
	{"rooms", "GET api/rooms", "List the rooms, hidden ones too", "--app race", listFlags, "app version room code players max objects bytes age_s node"},
	{"room APP ROOM", "GET api/room", "Print a room's peers and state", "demo Dogs", "", ""},
	{"events APP ROOM", eventsRoute, "Print a room's events as they happen, a line of JSON each", "demo Dogs", "", ""},
	{"close APP ROOM", "POST api/close", "Put everybody out of a room, and end it", "demo Dogs", "reason", ""},
	{"players", "GET api/players", "List the connected clients and their links", "--find ada", listFlags, playerColumns},
	{"kick ACCOUNT", "POST api/kick", "End an account's sessions", "user:42 --reason 'be kind'", "app reason", ""},
	{"bans", "GET api/bans", "List the bans", "", listFlags, "app account address since until reason"},
	{"ban", "POST api/ban", "Keep an account or a range of addresses out", "--account user:42 --for 72h --reason cheating", "app account address for reason", ""},
	{"unban", "POST api/unban", "Lift a ban", "--address 203.0.113.0/24", "app account address", ""},
	{"boards", "GET api/boards", "List the leaderboards", "", listFlags, "app board lower_wins scores"},
	{"scores APP BOARD", "GET api/scores", "Print a page of a leaderboard", "race canyon", "offset limit lower-wins", "rank name value account guest ghost"},
	{"delete-score APP BOARD ACCOUNT", "POST api/delete-score", "Remove a score and its ghost", "race canyon user:42", "guest lower-wins", ""},
	{"clear-board APP BOARD", "POST api/clear-board", "Remove all of a leaderboard's scores", "race canyon", "lower-wins", ""},
	{"recordings", "GET api/recordings", "List the recordings", "", "find limit", "name bytes written node"},
	{"recording NAME FILE", "GET api/recording", "Download a recording", "NAME match.tandem", "node", ""},
	{"backup FILE", "GET api/backup", "Download a backup, for tandem restore", "monday.backup", "", ""},
	{"metrics", "GET metrics", "Print this node's Prometheus metrics", "", "", ""},
	{"profile KIND FILE", "GET debug/pprof/KIND", "Download this node's profile (of the CPU), heap, allocs, goroutine or trace", "profile cpu.pprof", "seconds", ""},
}

var adminFlagHelp = map[string]string{
	"app": "only this app (default: every app)", "find": "only rows that have this text", "limit": "the most rows (default 200)",
	"offset": "how many rows to skip", "reason": "what the players are told", "account": "an account, as tandem admin players lists it",
	"address": "an address, or a range such as 203.0.113.0/24", "for": "how long, such as 72h (default: no end)",
	"guest": "the name of a further player on the account's couch", "lower-wins": "true or false, if there is a board of each",
	"node": "the node that has it, if there are several", "seconds": "how long to sample (default 10)",
}

func adminCommand() *cobra.Command {
	client := new(adminClient)
	cmd := &cobra.Command{
		Use:   "admin",
		Short: "Look into a running server, and act on it",
		Long: `What the dashboard at /admin/ does, from the command line. Any node answers for all.

The token is from --token-file, or else TANDEM_ADMIN_TOKEN, the admin_token in --config, or
the file admin.token in the data folder.`,
		Example: "  tandem admin players\n  tandem admin --server https://play.example.com rooms --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	client.addFlags(cmd.PersistentFlags())
	for _, verb := range adminVerbs {
		cmd.AddCommand(verb.command(client))
	}
	return cmd
}

func (v adminVerb) command(client *adminClient) *cobra.Command {
	words := strings.Fields(v.use)
	cmd := &cobra.Command{Use: v.use, Short: v.short, Example: strings.TrimRight("  tandem admin "+words[0]+" "+v.example, " ")}
	names := words[1:]
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > len(names) || len(args) < len(names)-strings.Count(v.use, "[") {
			return fmt.Errorf("write it as tandem admin %s", v.use)
		}
		return nil
	}
	for flag := range strings.FieldsSeq(v.flags) {
		cmd.Flags().String(flag, "", adminFlagHelp[flag])
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		parameters, route := url.Values{}, v.route
		for flag := range strings.FieldsSeq(v.flags) {
			parameters.Set(strings.ReplaceAll(flag, "-", "_"), cmd.Flag(flag).Value.String())
		}
		for i, arg := range args {
			if strings.Contains(v.route, names[i]) {
				route = strings.Replace(route, names[i], url.PathEscape(arg), 1)
			} else if names[i] != "FILE" {
				parameters.Set(strings.ToLower(strings.Trim(names[i], "[]")), arg)
			}
		}
		switch err := client.open(); {
		case err != nil:
			return err
		case slices.Contains(names, "FILE"):
			return client.save(cmd.Context(), route, parameters, args[len(args)-1])
		case route == eventsRoute:
			return followEvents(cmd, client, parameters)
		}
		var answer bytes.Buffer
		if err := client.call(cmd.Context(), route, parameters, &answer); err != nil {
			return err
		}
		return printAnswer(cmd, answer.Bytes(), strings.Fields(v.columns), client.asJSON)
	}
	return cmd
}

func followEvents(cmd *cobra.Command, client *adminClient, parameters url.Values) error {
	const interval = 200 * time.Millisecond
	for ctx, first := cmd.Context(), true; ; first = false {
		var answer bytes.Buffer
		var events struct {
			Rows   []json.RawMessage
			Next   json.Number
			Missed bool
		}
		err := client.call(ctx, eventsRoute, parameters, &answer)
		if err = cmp.Or(err, json.Unmarshal(answer.Bytes(), &events)); err != nil && ctx.Err() == nil {
			return err
		}
		if first {
			cmd.PrintErrln("watching")
		}
		if events.Missed {
			cmd.PrintErrln("some events were missed")
		}
		for _, event := range events.Rows {
			fmt.Fprintln(cmd.OutOrStdout(), harmless(string(event)))
		}
		parameters.Set("from", events.Next.String())
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
	}
}
