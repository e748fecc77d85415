// Package github is the bot's only way to GitHub. It offers the few calls that
// the controllers need, over plain types, and keeps authentication, paging,
// rate limits and dry runs to itself.
//
// No call sleeps, and no call is repeated unless GitHub certainly did not act
// on it. A write that returns an error may therefore have succeeded: read
// before writing again. A call that would break a rate limit returns a
// [LimitError] that says when to come back.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	gh "github.com/google/go-github/v62/github"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/scalewarden/scalewarden/internal/ident"
)

const (
	// DefaultEndpoint is the API of github.com.
	DefaultEndpoint = "https://api.github.com"
	// MaxBody is the most characters that GitHub takes in a comment or an issue.
	MaxBody = 65536

	defaultTimeout  = 30 * time.Second
	pageSize        = 100
	rememberedUsers = 4096
)

// Options configures a Client. Set either Token, or AppID and AppKey.
type Options struct {
	// Endpoints are base URLs of the REST API, such as a ghproxy or
	// https://HOST/api/v3. The next is tried when one takes no connection.
	// The default is DefaultEndpoint.
	Endpoints []string

	// Token returns the current access token. It is called for every request.
	Token func() []byte
	// AppID is the GitHub App's number.
	AppID int64
	// AppKey returns the App's current private key, as PEM.
	AppKey func() []byte

	// DryRun makes every write log what it would do and return zero values.
	DryRun bool
	// WritesPerMinute and WritesPerHour cap the content that each installation
	// creates. Zero keeps under the limits of github.com, and a negative
	// number lifts the cap.
	WritesPerMinute, WritesPerHour int
	// Timeout bounds one request. The default is 30 seconds.
	Timeout time.Duration

	Log logr.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
	// Now defaults to time.Now.
	Now func() time.Time
}

// Client calls GitHub. It is safe for concurrent use.
type Client struct {
	opts    Options
	base    *url.URL
	wire    http.RoundTripper
	metrics *metrics

	// self acts as the token's user, or as the App outside any installation.
	self *gh.Client

	mu sync.Mutex
	// installations is keyed by lower-case account, since an App is installed
	// at most once on each.
	installations map[string]*gh.Client
	users         *lru.Cache[string, *window]
	login         string
	loginToken    string // the token that login belongs to
}

// New checks opts and returns a client. It makes no call.
func New(opts Options) (*Client, error) {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if len(opts.Endpoints) == 0 {
		opts.Endpoints = []string{DefaultEndpoint}
	}
	opts.Timeout = cmp.Or(opts.Timeout, defaultTimeout)
	opts.WritesPerMinute = cmp.Or(opts.WritesPerMinute, defaultWritesPerMinute)
	opts.WritesPerHour = cmp.Or(opts.WritesPerHour, defaultWritesPerHour)

	wire, err := newFailover(opts.Endpoints)
	if err != nil {
		return nil, err
	}
	c := &Client{opts: opts, base: wire.bases[0], wire: wire, installations: map[string]*gh.Client{}}
	auth, err := c.selfAuth()
	if err != nil {
		return nil, err
	}
	c.users, _ = lru.New[string, *window](rememberedUsers) // It fails only for a size below 1.
	c.metrics = newMetrics(opts.Metrics)
	c.self = c.newAPI(auth)
	return c, nil
}

// newAPI returns a client with rate limits of its own. They are kept outside
// of auth, so that a call that has to wait does not even fetch a token.
func (c *Client) newAPI(auth http.RoundTripper) *gh.Client {
	api := gh.NewClient(&http.Client{
		Transport:     newLimiter(auth, c.opts, c.metrics),
		Timeout:       c.opts.Timeout,
		CheckRedirect: checkRedirect,
	})
	api.BaseURL = c.base
	api.UserAgent = "scalewarden"
	return api
}

// checkRedirect follows the redirects of a renamed repository, but takes no
// credentials to another host and does not let a write turn into a read.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if len(via) > 3 || req.URL.Host != via[0].URL.Host || req.Method != via[0].Method {
		return http.ErrUseLastResponse
	}
	return nil
}

// call runs f as the account that can see repo. The error names the action.
// A repo with no name stands for its whole account.
func call[T any](ctx context.Context, c *Client, repo ident.Repo, action string, f func(*gh.Client) (T, error)) (T, error) {
	var result T
	api, err := c.apiFor(ctx, repo)
	if err == nil {
		result, err = f(api)
		if errors.Is(err, ErrNotInstalled) {
			// No token was granted, so nothing was sent. The App may have been
			// installed anew, under another ID.
			c.forgetInstallation(repo.Org)
			if api, err = c.apiFor(ctx, repo); err == nil {
				result, err = f(api)
			}
		}
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", action, c.translate(err))
	}
	return result, nil
}

// write is call for a change, which a dry run only logs.
func write[T any](ctx context.Context, c *Client, repo ident.Repo, action, body string, f func(*gh.Client) (T, error)) (T, error) {
	if c.opts.DryRun {
		c.opts.Log.Info("Dry run: would "+action, "body", body)
		var zero T
		return zero, nil
	}
	return call(ctx, c, repo, action, f)
}

// pages collects every page of a list. A fetch ends it early by returning no response.
func pages[T any](fetch func(gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	for page := (gh.ListOptions{PerPage: pageSize}); ; {
		items, resp, err := fetch(page)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if resp == nil || resp.NextPage <= page.Page {
			return all, nil
		}
		page.Page = resp.NextPage
	}
}

func convert[From, To any](items []From, f func(From) To) []To {
	var out []To
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

// SameUser reports whether two logins name one account. GitHub ignores case.
func SameUser(a, b string) bool { return strings.EqualFold(a, b) }
