package config

import (
	"fmt"

	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/internal/table"
	"github.com/tandem/tandem/server"
)

const appsExample = `[apps.race]
# Secrets for tokens that are signed with HS256. Give two while you change from one to the next.
login_secrets = ["at least 32 characters, and random"]
# PEM files with public keys, for tokens that are signed with RSA, ECDSA or Ed25519.
login_keys = []
# What a token's iss and aud must be.
login_issuer = ""
login_audience = ""
# Whether players who have no token are refused.
require_login = false

# A leaderboard, by its name or by "prefix*".
[apps.race.boards."lap/*"]
lower_wins = true
# Whether only a room's host may submit, and whether only a host that has the host key.
host_only = false
headless_only = false`

func appTable(field *map[string]server.App) value {
	return named(field, appName, func(_ string, app *server.App) setting {
		return setting{value: group([]setting{
			{key: "login_secrets", value: list(&app.LoginSecrets, loginSecret), secret: true},
			{key: "login_keys", value: pemFiles(&app.LoginKeys), secret: true},
			{key: "login_issuer", value: text(&app.LoginIssuer, nil)},
			{key: "login_audience", value: text(&app.LoginAudience, nil)},
			{key: "require_login", value: boolean(&app.RequireLogin)},
			{key: "boards", value: boardTable(&app.Boards)},
		})}
	})
}

func boardTable(field *map[string]server.Board) value {
	return named(field, nameOf("board's name"), func(_ string, board *server.Board) setting {
		return setting{value: group([]setting{
			{key: "lower_wins", value: boolean(&board.LowerWins)},
			{key: "host_only", value: boolean(&board.HostOnly)},
			{key: "headless_only", value: boolean(&board.HeadlessOnly)},
		})}
	})
}

func loginSecret(s string) error { return door.App{Secrets: []string{s}}.CheckKeys() }

// pemFiles is a list of paths, and fills its field with what the files hold.
func pemFiles(field *[]string) value {
	v := list(field, nil)
	setPaths := v.set
	v.set = func(e entry) error {
		if err := setPaths(e); err != nil {
			return err
		}
		for i, path := range *field {
			content, err := table.ReadText(e.locate(path))
			if bad := (door.App{Keys: []string{content}}).CheckKeys(); err == nil && bad != nil {
				err = fmt.Errorf("%s: %w", path, bad)
			}
			if (*field)[i] = content; err != nil {
				return e.value.([]entry)[i].blame(err)
			}
		}
		return nil
	}
	return v
}
