package info

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// A redirect could lead to less security than the address asked for.
var client = &http.Client{
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, MaxResponseHeaderBytes: 32 << 10},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// A StatusError is an HTTP answer other than 200.
type StatusError int

func (s StatusError) Error() string {
	return fmt.Sprintf("the answer was HTTP %d %s", int(s), http.StatusText(int(s)))
}

// Get returns a small answer, or the first MostBytes+1 of a large one.
func Get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, wrapped.Err
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MostBytes+1))
	if response.StatusCode != http.StatusOK {
		err = StatusError(response.StatusCode)
	}
	return body, err
}

// Fetch asks the server at a URL that ends in Name.
func Fetch(ctx context.Context, address string) (Info, error) {
	u, err := url.Parse(address)
	if err != nil {
		return Info{}, err
	}
	body, err := Get(ctx, address)
	if err != nil {
		return Info{}, err
	}
	return Parse(body, u.Hostname())
}
