package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/config"
	"github.com/tandem/tandem/internal/door"
	"github.com/tandem/tandem/internal/table"
)

func tokenCommand() *cobra.Command {
	var id, user, name, configFile, secretFile string
	var ttl time.Duration
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Mint a login token, as a studio's own login would",
		Long: `Print a JWT that logs a player in to one app. It is signed with the secret in --secret-file,
or else in TANDEM_LOGIN_SECRET, or else with the app's first of login_secrets in --config.`,
		Example: `  tandem client localhost:7777 --app race --token "$(tandem token --config tandem.toml --app race --user 42 --name Ada)"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if user == "" {
				return errors.New("give --user, the player's id in the studio's login")
			}
			c, err := config.Load(config.Sources{File: cmp.Or(configFile, os.Getenv("TANDEM_CONFIG")), Getenv: os.Getenv})
			if err != nil {
				return err
			}
			secret := os.Getenv("TANDEM_LOGIN_SECRET")
			if secretFile != "" {
				if secret, err = readSecret(secretFile); err != nil {
					return err
				}
			}
			app := c.Server.Apps[id]
			if secret != "" {
				app.LoginSecrets = []string{secret}
			}
			token, err := door.Mint(id, door.App{Secrets: app.LoginSecrets, Issuer: app.LoginIssuer, Audience: app.LoginAudience}, user, name, time.Now(), ttl)
			if err != nil {
				return fmt.Errorf("%w; see tandem token --help", err)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), token)
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar(&id, "app", "demo", "the game's id")
	f.StringVar(&user, "user", "", "the player's id; the account is user:ID")
	f.StringVar(&name, "name", "", "the player's name, which wins over the one that the client gives")
	f.DurationVar(&ttl, "ttl", time.Hour, "how long the token logs in")
	f.StringVar(&configFile, "config", "", "the server's TOML file")
	f.StringVar(&secretFile, "secret-file", "", "a file with the app's login secret")
	return cmd
}

func readSecret(path string) (string, error) {
	text, err := table.ReadText(path)
	secret := strings.TrimSpace(text)
	if err == nil && secret == "" {
		err = fmt.Errorf("%s is empty", path)
	}
	return secret, err
}
