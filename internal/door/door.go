// Package door decides who gets in: by the list of apps, login tokens, bans and a studio's hooks.
package door

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tandem/tandem/internal/bans"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/login"
	"github.com/tandem/tandem/internal/name"
)

// An App is how one game's players log in. Package server explains the fields.
type App struct {
	Secrets, Keys    []string
	Issuer, Audience string
	RequireLogin     bool
}

// Config is what a Door is made from.
type Config struct {
	Apps       map[string]App
	OnlyListed bool
	Limits     *limits.Set
	Bans       *bans.List
	Log        *slog.Logger
	// The hooks may be nil.
	Login      func(context.Context, login.Visitor, login.Account) (login.Account, error)
	CreateRoom func(context.Context, login.NewRoom) error
}

// A Door implements login.Door.
type Door struct {
	config    Config
	verifiers map[string]*verifier
	hooks     atomic.Int64
}

// New fails if an app's keys cannot be used.
func New(c Config) (*Door, error) {
	if c.OnlyListed && len(c.Apps) == 0 {
		return nil, errors.New("only listed apps are served, but none is listed")
	}
	d := &Door{config: c, verifiers: map[string]*verifier{}}
	for _, id := range slices.Sorted(maps.Keys(c.Apps)) {
		v, err := newVerifier(id, c.Apps[id])
		if err != nil {
			return nil, fmt.Errorf("app %q: %w", id, err)
		}
		for _, other := range d.verifiers {
			if v.sharesKeyWith(other) {
				v.shared, other.shared = true, true
			}
		}
		d.verifiers[id] = v
	}
	return d, nil
}

// Admit implements login.Door.
func (d *Door) Admit(ctx context.Context, v login.Visitor) (login.Account, *fault.Error) {
	account, err := d.identify(v)
	if err == nil {
		err = d.config.Bans.Check(time.Now(), v.App, account.ID, v.From)
	}
	if err != nil || d.config.Login == nil {
		return account, err
	}
	chosen, err := ask(ctx, d, "Login", func(ctx context.Context) (login.Account, error) { return d.config.Login(ctx, v, account) })
	if err != nil {
		return account, err
	}
	if err := d.checkAccount(chosen); err != nil {
		d.config.Log.Error("the Login hook gave an account that cannot be used", "error", err)
		return account, fault.New(fault.Unavailable, "the server's login has a fault, which its log shows")
	}
	return chosen, d.config.Bans.Check(time.Now(), v.App, chosen.ID, v.From)
}

func (d *Door) identify(v login.Visitor) (login.Account, *fault.Error) {
	app, listed := d.verifiers[v.App]
	switch {
	case !listed && d.config.OnlyListed:
		return login.Account{}, fault.New(fault.Unauthorized, "this server does not serve app %q", v.App)
	case v.Token == "" && listed && app.RequireLogin && !v.HasHostKey:
		return login.Account{}, fault.New(fault.Unauthorized, "app %q needs a login token", v.App)
	case v.Token == "":
		return login.Anonymous(v), login.CheckIdentity(v.Identity)
	case !listed || len(app.keys) == 0:
		return login.Account{}, fault.New(fault.Unauthorized, "this server has no key to check a login token of app %q; connect without one", v.App)
	}
	account, err := app.verify(v)
	if err == nil {
		err = d.checkAccount(account)
	}
	if err != nil {
		return login.Account{}, fault.New(fault.Unauthorized, "the login token is refused: %v", err)
	}
	return account, nil
}

func (d *Door) checkAccount(a login.Account) error {
	const longestID = 260
	idLimits := limits.Set{limits.NameLength: longestID}
	if a.ID == "" || len(a.ID) > longestID || name.Check(&idLimits, "id", a.ID) != nil {
		return fmt.Errorf("the account's id must be one line of 1 to %d bytes", longestID)
	}
	if err := name.CheckOptional(d.config.Limits, "player's name", a.Name); err != nil {
		return err
	}
	return nil
}

// MayCreate implements login.Door.
func (d *Door) MayCreate(ctx context.Context, creator login.Account, app, version, room string, maxPlayers int) *fault.Error {
	if d.config.CreateRoom == nil {
		return nil
	}
	_, err := ask(ctx, d, "CreateRoom", func(ctx context.Context) (struct{}, error) {
		return struct{}{}, d.config.CreateRoom(ctx, login.NewRoom{Creator: creator, App: app, Version: version, Name: room, MaxPlayers: maxPlayers})
	})
	return err
}
