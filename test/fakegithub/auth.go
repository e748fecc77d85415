package fakegithub

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"
	gh "github.com/google/go-github/v62/github"
)

// The credentials that every Server accepts, and who they act as.
const (
	AppID    = 4242
	AppLogin = appSlug + "[bot]"

	Token      = "fake-bot-token"
	TokenLogin = "scalewarden-bot"

	appSlug = "scalewarden"
)

var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// AppKey returns the App's private key as PEM. It is made anew in each process.
func AppKey() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())})
}

// A credential is a user's token, an installation's token or the App's JWT.
type credential struct {
	login        string
	jwt          bool
	installation *account
	expires      time.Time
}

// AddToken makes token act as login, with access to everything.
func (s *Server) AddToken(token, login string) {
	defer s.enter()()
	s.tokens[token] = credential{login: login}
}

// ExpireTokens ends every installation token before its time.
func (s *Server) ExpireTokens() {
	defer s.enter()()
	maps.DeleteFunc(s.tokens, func(_ string, c credential) bool { return c.installation != nil })
}

// SetInstalled installs the App on an account anew, under a new ID, or removes it.
func (s *Server) SetInstalled(login string, installed bool) {
	defer s.enter()()
	a := s.account(login)
	maps.DeleteFunc(s.tokens, func(_ string, c credential) bool { return c.installation == a })
	a.installation = 0
	if installed {
		a.installation = s.nextID()
	}
}

func (s *Server) authenticate(r *http.Request) (credential, error) {
	_, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if c, known := s.tokens[secret]; known && (c.expires.IsZero() || s.now().Before(c.expires)) {
		return c, nil
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(secret, &claims, func(*jwt.Token) (any, error) { return &appKey().PublicKey, nil },
		jwt.WithValidMethods([]string{"RS256"}))
	if err != nil || claims.Issuer != strconv.Itoa(AppID) || claims.IssuedAt == nil ||
		claims.ExpiresAt == nil || time.Until(claims.ExpiresAt.Time) > 10*time.Minute {
		return credential{}, errors.New("bad credentials")
	}
	return credential{login: AppLogin, jwt: true}, nil
}

// A scope is the App permission that a route needs. Reads need it at any level.
type scope string

const (
	// asApp marks the routes that take the App's JWT and nothing else.
	asApp scope = "jwt"
	// onThread is "issues" or "pull_requests", whichever the path names.
	onThread scope = "thread"
	anyToken scope = "metadata"
)

// route serves pattern for the callers that may use it.
func (s *Server) route(pattern string, needs scope, handle func(*request) reply) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.authorize(&request{Request: r, header: w.Header()}, needs, handle).send(w)
	})
}

func (s *Server) authorize(r *request, needs scope, handle func(*request) reply) reply {
	var err error
	if r.who, err = s.authenticate(r.Request); err != nil || r.who.jwt != (needs == asApp) {
		return failure(http.StatusUnauthorized, "Bad credentials")
	}
	if !s.resolve(r) {
		return notFound
	}
	installation := r.who.installation
	if installation == nil {
		return handle(r)
	}

	org := r.PathValue("org")
	foreign := org != "" && !strings.EqualFold(org, installation.login)
	if foreign && (r.repo == nil || r.repo.private) {
		return notFound
	}
	if needs == onThread {
		needs = "issues"
		if r.thread.pull != nil {
			needs = "pull_requests"
		}
	}
	level := s.opts.Permissions[string(needs)]
	if s.opts.Permissions == nil {
		level = "write"
	}
	if (level == "" && needs != anyToken) || (r.Method != http.MethodGet && (foreign || level != "write")) {
		return failure(http.StatusForbidden, "Resource not accessible by integration")
	}
	return handle(r)
}

// resolve looks up the repository and the thread in r's path, and reports
// whether they exist.
func (s *Server) resolve(r *request) bool {
	if r.PathValue("repo") == "" {
		return true
	}
	if r.repo = s.repos[strings.ToLower(r.PathValue("org")+"/"+r.PathValue("repo"))]; r.repo == nil {
		return false
	}
	if id := r.PathValue("comment"); id != "" {
		n, _ := strconv.ParseInt(id, 10, 64)
		r.thread = r.repo.threadOfComment[n]
		return r.thread != nil
	}
	if number := r.PathValue("number"); number != "" {
		n, _ := strconv.Atoi(number)
		r.thread = r.repo.threads[n]
		return r.thread != nil
	}
	return true
}

func (a *account) installationJSON() *gh.Installation {
	if a == nil || a.installation == 0 {
		return nil
	}
	return &gh.Installation{ID: new(a.installation), Account: userJSON(a.login)}
}

func (s *Server) getApp(*request) reply {
	return ok(gh.App{ID: new(int64(AppID)), Slug: new(appSlug), Name: new(appSlug)})
}

func (s *Server) getUser(r *request) reply {
	if r.who.installation != nil {
		return failure(http.StatusForbidden, "Resource not accessible by integration")
	}
	return ok(userJSON(r.who.login))
}

func (s *Server) getInstallation(r *request) reply {
	if found := s.accounts[strings.ToLower(r.PathValue("org"))].installationJSON(); found != nil {
		return ok(found)
	}
	return notFound
}

func (s *Server) listInstallations(r *request) reply {
	var all []*gh.Installation
	for _, login := range slices.Sorted(maps.Keys(s.accounts)) {
		if found := s.accounts[login].installationJSON(); found != nil {
			all = append(all, found)
		}
	}
	return ok(page(s, r, all))
}

func (s *Server) createToken(r *request) reply {
	for _, a := range s.accounts {
		if a.installation != 0 && strconv.FormatInt(a.installation, 10) == r.PathValue("id") {
			token := "fake-installation-token-" + rand.Text()
			s.tokens[token] = credential{login: AppLogin, installation: a, expires: s.now().Add(time.Hour)}
			// Client libraries judge the stated time by the real clock, not by Options.Now.
			return reply{http.StatusCreated, gh.InstallationToken{Token: &token, ExpiresAt: timeJSON(time.Now().Add(time.Hour))}}
		}
	}
	return notFound
}
