package admin

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tandem/tandem/internal/store"
)

type storeMeter struct {
	seconds *prometheus.HistogramVec
	errors  *prometheus.CounterVec
}

func newStoreMeter() *storeMeter {
	labels := []string{"call", "bucket"}
	return &storeMeter{
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tandem_store_seconds", Help: "How long calls of the store took.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 9),
		}, labels),
		errors: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "tandem_store_errors_total", Help: "Calls of the store that failed, but not for an absent key or a lost race.",
		}, labels),
	}
}

func (m *storeMeter) observe(call string, b store.Bucket, began time.Time, err *error) {
	m.seconds.WithLabelValues(call, string(b)).Observe(time.Since(began).Seconds())
	// Asking for the counter has it shown from zero on.
	failures := m.errors.WithLabelValues(call, string(b))
	if *err != nil && !errors.Is(*err, store.ErrNotFound) && !errors.Is(*err, store.ErrConflict) {
		failures.Inc()
	}
}

type meteredStore struct {
	store.Store
	meter *storeMeter
}

func (s meteredStore) Get(ctx context.Context, b store.Bucket, key string) (_ store.Entry, err error) {
	defer s.meter.observe("get", b, time.Now(), &err)
	return s.Store.Get(ctx, b, key)
}

func (s meteredStore) Put(ctx context.Context, b store.Bucket, key string, value []byte, expect store.Revision) (_ store.Revision, err error) {
	defer s.meter.observe("put", b, time.Now(), &err)
	return s.Store.Put(ctx, b, key, value, expect)
}

func (s meteredStore) Delete(ctx context.Context, b store.Bucket, key string, expect store.Revision) (err error) {
	defer s.meter.observe("delete", b, time.Now(), &err)
	return s.Store.Delete(ctx, b, key, expect)
}

func (s meteredStore) Keys(ctx context.Context, b store.Bucket, prefix string) (_ []string, err error) {
	defer s.meter.observe("keys", b, time.Now(), &err)
	return s.Store.Keys(ctx, b, prefix)
}
