package github

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// failover sends a request for the first base URL to the first one that takes
// a connection, as Prow does with a ghproxy in front of GitHub.
type failover struct {
	bases []*url.URL // each ends in a slash
	next  http.RoundTripper
}

func newFailover(endpoints []string) (*failover, error) {
	f := &failover{next: http.DefaultTransport.(*http.Transport).Clone()}
	for _, endpoint := range endpoints {
		base, err := url.Parse(strings.TrimRight(endpoint, "/") + "/")
		if err != nil || base.Host == "" || (base.Scheme != "https" && base.Scheme != "http") {
			return nil, fmt.Errorf("the GitHub endpoint %q is not a URL such as %s or https://HOST/api/v3", endpoint, DefaultEndpoint)
		}
		f.bases = append(f.bases, base)
	}
	return f, nil
}

func (f *failover) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := f.next.RoundTrip(req)
	for _, base := range f.bases[1:] {
		// Only a failed dial proves that the request was not sent.
		if op, ok := errors.AsType[*net.OpError](err); !ok || op.Op != "dial" {
			break
		}
		var again *http.Request
		if again, err = replay(req); err != nil {
			break
		}
		again.Host = base.Host
		if again.URL, err = url.Parse(base.String() + strings.TrimPrefix(req.URL.String(), f.bases[0].String())); err != nil {
			break
		}
		resp, err = f.next.RoundTrip(again)
	}
	return resp, err
}

// replay returns a copy of req whose body can be read anew.
func replay(req *http.Request) (*http.Request, error) {
	again := req.Clone(req.Context())
	if req.GetBody == nil {
		return again, nil
	}
	var err error
	if again.Body, err = req.GetBody(); err != nil {
		return nil, fmt.Errorf("rewind the request: %w", err)
	}
	return again, nil
}
