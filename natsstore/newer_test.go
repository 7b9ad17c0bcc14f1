package natsstore

import (
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestALaterVersionsHeadAsksForAnUpgradeAndIsNotTakenForAbsent(t *testing.T) {
	s, key := opened(t, Options{Data: t.TempDir()}), store.Key("ada")
	_, _, err := s.publish(t.Context(), &nats.Msg{Subject: s.subject(store.Scores, key), Data: []byte{headVersion + 1}})
	storetest.Want(t, err, nil)

	_, creating := s.Put(t.Context(), store.Scores, key, []byte("older"), store.Absent)
	deleting := s.Delete(t.Context(), store.Scores, key, store.Any)
	_, reading := s.Get(t.Context(), store.Scores, key)
	for _, err := range []error{creating, deleting, reading} {
		if err == nil || !strings.Contains(store.Fault("do it", err).Detail, "upgrade") {
			t.Errorf("the error is %v", err)
		}
	}
	var told []store.Entry
	follower, err := s.Follow(t.Context(), store.Scores, func(entry store.Entry) { told = append(told, entry) })
	storetest.Want(t, err, nil)
	if follower.Stop(); len(told) != 1 || told[0].Key != key || told[0].Deleted || len(told[0].Value) > 0 {
		t.Errorf("a follower is told %+v", told)
	}
}
