package admin

import (
	"cmp"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
)

const (
	longestParameter = 300
	longestBody      = 8 << 10
	defaultRows      = 200
	mostRows         = 10_000
)

// A parameter that is misspelt is refused, or "app" with a typo would ban from every app.
var (
	textParameters   = []string{"account", "address", "app", "board", "find", "for", "guest", "lower_wins", "name", "node", "reason", "room"}
	numberParameters = []string{"debug", "from", "gc", "limit", "offset", "seconds"}
)

// A query is a request's parameters, from its URL or its form. None is empty.
type query map[string]string

func readQuery(r *http.Request) (query, error) {
	r.Body = http.MaxBytesReader(nil, r.Body, longestBody)
	if err := r.ParseForm(); err != nil || r.ContentLength != 0 && len(r.PostForm) == 0 {
		return nil, fault.New(fault.BadRequest, "give the parameters in the URL, or as a URL-encoded form of at most %d bytes", longestBody)
	}
	q := query{}
	for _, name := range slices.Sorted(maps.Keys(r.Form)) {
		value := r.Form.Get(name)
		_, notNumber := strconv.ParseUint(value, 10, 63)
		switch isNumber := slices.Contains(numberParameters, name); {
		case !isNumber && !slices.Contains(textParameters, name):
			return nil, fault.New(fault.BadRequest, "there is no parameter %.40q", name)
		case value == "":
			continue
		case isNumber && notNumber != nil:
			return nil, fault.New(fault.BadRequest, "%s must be a whole number, 0 or more", name)
		case len(value) > longestParameter || !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
			return nil, fault.New(fault.BadRequest, "%s must be one line of at most %d bytes", name, longestParameter)
		}
		q[name] = value
	}
	return q, nil
}

func (q query) require(names ...string) error {
	for _, name := range names {
		if q[name] == "" {
			return fault.New(fault.BadRequest, "the parameter %s is missing", name)
		}
	}
	return nil
}

// number is zero for a parameter that is absent.
func (q query) number(name string) uint64 {
	n, _ := strconv.ParseUint(q[name], 10, 63)
	return n
}

func (q query) limit() int { return int(min(cmp.Or(q.number("limit"), defaultRows), mostRows)) }

// selects reports whether a row of this app, with these texts, passes the parameters app and find.
func (q query) selects(app string, texts ...string) bool {
	find := strings.ToLower(q["find"])
	return cmp.Or(q["app"], app) == app &&
		(find == "" || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), find) }))
}

// withReason is what a player is told.
func (q query) withReason(code fault.Code, text string) *fault.Error {
	if q["reason"] != "" {
		text += ": " + q["reason"]
	}
	return &fault.Error{Code: code, Detail: text}
}

func (q query) LogValue() slog.Value {
	var attributes []slog.Attr
	for _, name := range slices.Sorted(maps.Keys(q)) {
		attributes = append(attributes, slog.String(name, q[name]))
	}
	return slog.GroupValue(attributes...)
}

// A page is the first rows of a list.
type page[T any] struct {
	Rows  []T `json:"rows"`
	Total int `json:"total"`
	// Silent are the nodes whose rows are missing, because they did not answer.
	Silent []string `json:"silent,omitempty"`
}

func firstRows[T any](q query, rows []T, order func(a, b T) int) page[T] {
	if order != nil {
		slices.SortFunc(rows, order)
	}
	return page[T]{Rows: append([]T{}, rows[:min(len(rows), q.limit())]...), Total: len(rows)}
}
