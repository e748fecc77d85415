package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/bradleyfalzon/ghinstallation/v2"
	"github.com/golang-jwt/jwt/v4"
	gh "github.com/google/go-github/v62/github"

	"github.com/scalewarden/scalewarden/internal/ident"
)

func (c *Client) isApp() bool { return c.opts.AppID != 0 }

func (c *Client) selfAuth() (http.RoundTripper, error) {
	switch hasKey := c.opts.AppKey != nil; {
	case c.opts.Token != nil && (c.isApp() || hasKey):
		return nil, errors.New("both a GitHub token and a GitHub App are given: use one")
	case c.opts.Token != nil:
		if c.token() == "" {
			return nil, errors.New("the GitHub token is empty")
		}
		return tokenAuth{token: c.token, next: c.wire}, nil
	case !c.isApp() || !hasKey:
		return nil, errors.New("no GitHub credentials: give a token, or both an App ID and its private key")
	}
	if _, err := appSigner(c.opts.AppKey).Sign(jwt.RegisteredClaims{}); err != nil {
		return nil, err
	}
	return c.appAuth()
}

func (c *Client) token() string {
	if c.isApp() {
		return ""
	}
	return string(bytes.TrimSpace(c.opts.Token()))
}

// appAuth returns a new transport each time, because an installation's
// transport writes to the one that it is given.
func (c *Client) appAuth() (*ghinstallation.AppsTransport, error) {
	app, err := ghinstallation.NewAppsTransportWithOptions(c.wire, c.opts.AppID, ghinstallation.WithSigner(appSigner(c.opts.AppKey)))
	if err != nil {
		return nil, fmt.Errorf("authenticate as App %d: %w", c.opts.AppID, err)
	}
	app.BaseURL = c.base.String()
	return app, nil
}

// appSigner signs with whichever key is current, so that a rotation needs no restart.
type appSigner func() []byte

func (s appSigner) Sign(claims jwt.Claims) (string, error) {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(s())
	if err != nil {
		return "", fmt.Errorf("parse the GitHub App's private key: %w", err)
	}
	return ghinstallation.NewRSASigner(jwt.SigningMethodRS256, key).Sign(claims)
}

type tokenAuth struct {
	token func() string
	next  http.RoundTripper
}

func (a tokenAuth) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+a.token())
	return a.next.RoundTrip(req)
}

// installationAuth renews an installation's token also when GitHub rejects it
// before its time, which ghinstallation alone does not.
type installationAuth struct {
	client  *Client
	id      int64
	current atomic.Pointer[ghinstallation.Transport]
}

func (a *installationAuth) dropToken() error {
	app, err := a.client.appAuth()
	if err != nil {
		return err
	}
	a.current.Store(ghinstallation.NewFromAppsTransport(app, a.id))
	return nil
}

func (a *installationAuth) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := a.send(req)
	if err != nil || resp.StatusCode != http.StatusUnauthorized {
		return resp, err
	}
	// GitHub did not act on the request, so even a write is safe to repeat.
	resp.Body.Close()
	if err := a.dropToken(); err != nil {
		return nil, err
	}
	again, err := replay(req)
	if err != nil {
		return nil, err
	}
	return a.send(again)
}

func (a *installationAuth) send(req *http.Request) (*http.Response, error) {
	resp, err := a.current.Load().RoundTrip(req)
	denied, ok := errors.AsType[*ghinstallation.HTTPError](err)
	if !ok || denied.Response == nil {
		return resp, err
	}
	if denied.Response.StatusCode == http.StatusNotFound {
		denied.Response.Body.Close()
		return nil, ErrNotInstalled
	}
	// The answer to the token request says best why the call cannot be made,
	// and carries the headers of a rate limit.
	return denied.Response, nil
}

// apiFor returns the client that acts on repo, or on its account if it has no name.
func (c *Client) apiFor(ctx context.Context, repo ident.Repo) (*gh.Client, error) {
	if !c.isApp() {
		return c.self, nil
	}
	c.mu.Lock()
	api := c.installations[strings.ToLower(repo.Org)]
	c.mu.Unlock()
	if api != nil {
		return api, nil
	}

	var found *gh.Installation
	var err error
	if repo.Name == "" {
		if found, _, err = c.self.Apps.FindOrganizationInstallation(ctx, repo.Org); statusOf(err) == http.StatusNotFound {
			found, _, err = c.self.Apps.FindUserInstallation(ctx, repo.Org)
		}
	} else {
		found, _, err = c.self.Apps.FindRepositoryInstallation(ctx, repo.Org, repo.Name)
	}
	if statusOf(err) == http.StatusNotFound {
		return nil, ErrNotInstalled
	}
	if err != nil {
		return nil, fmt.Errorf("find the App's installation: %w", err)
	}
	return c.addInstallation(repo.Org, found.GetID())
}

func (c *Client) addInstallation(account string, id int64) (*gh.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	account = strings.ToLower(account)
	if c.installations[account] == nil {
		auth := &installationAuth{client: c, id: id}
		if err := auth.dropToken(); err != nil {
			return nil, err
		}
		c.installations[account] = c.newAPI(auth)
	}
	return c.installations[account], nil
}

// forgetInstallation lets the next call find an App that was installed anew.
func (c *Client) forgetInstallation(account string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.installations, strings.ToLower(account))
}

// BotLogin returns the login under which the bot's comments appear. It costs
// one call for each token.
func (c *Client) BotLogin(ctx context.Context) (string, error) {
	token := c.token()
	c.mu.Lock()
	login, current := c.login, c.loginToken == token
	c.mu.Unlock()
	if login != "" && current {
		return login, nil
	}

	if c.isApp() {
		app, _, err := c.self.Apps.Get(ctx, "")
		if err != nil {
			return "", fmt.Errorf("look up App %d: %w", c.opts.AppID, c.translate(err))
		}
		login = app.GetSlug() + "[bot]"
	} else {
		user, _, err := c.self.Users.Get(ctx, "")
		if err != nil {
			return "", fmt.Errorf("look up the token's user: %w", c.translate(err))
		}
		login = user.GetLogin()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.login, c.loginToken = login, token
	return login, nil
}

// Installations returns the accounts on which the App is installed and not
// suspended. With a token there are none.
func (c *Client) Installations(ctx context.Context) ([]string, error) {
	if !c.isApp() {
		return nil, nil
	}
	all, err := pages(func(page gh.ListOptions) ([]*gh.Installation, *gh.Response, error) {
		return c.self.Apps.ListInstallations(ctx, &page)
	})
	if err != nil {
		return nil, fmt.Errorf("list the App's installations: %w", c.translate(err))
	}
	var accounts []string
	for _, in := range all {
		if in.SuspendedAt != nil {
			continue
		}
		account := in.GetAccount().GetLogin()
		if _, err := c.addInstallation(account, in.GetID()); err != nil {
			return nil, err
		}
		accounts = append(accounts, account)
	}
	return accounts, nil
}
