package admin

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/bans"
	"github.com/tandem/tandem/internal/fault"
)

func (s *service) listBans(_ context.Context, q query) (any, error) {
	return firstRows(q, slices.DeleteFunc(s.Bans.All(time.Now()), func(b bans.Ban) bool {
		return !q.selects(b.App, b.Account, b.Address.String(), b.Reason)
	}), nil), nil
}

func (q query) subject() (s bans.Subject, err error) {
	s = bans.Subject{App: q["app"], Account: q["account"]}
	if q["address"] != "" {
		s.Address, err = bans.ParseAddress(q["address"])
	}
	return s, err
}

func (s *service) ban(ctx context.Context, q query) (any, error) {
	subject, err := q.subject()
	if err != nil {
		return nil, err
	}
	ban := bans.Ban{Subject: subject, Reason: q["reason"], Since: time.Now().UTC().Truncate(time.Millisecond)}
	if q["for"] != "" {
		length, err := time.ParseDuration(q["for"])
		if err != nil || length <= 0 {
			return nil, fault.New(fault.BadRequest, "%q is no length of time; write it as 30m or 72h", q["for"])
		}
		ban.Until = ban.Since.Add(length)
	}
	return object{"banned": ban}, s.Bans.Add(ctx, ban)
}

func (s *service) unban(ctx context.Context, q query) (any, error) {
	subject, err := q.subject()
	if err != nil {
		return nil, err
	}
	return object{"unbanned": subject}, s.Bans.Remove(ctx, subject)
}
