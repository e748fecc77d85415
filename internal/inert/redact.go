package inert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/scalewarden/scalewarden/internal/pattern"
)

// Redacted stands in for a secret.
const Redacted = "[redacted]"

// secretRule finds one kind of secret.
type secretRule struct {
	// hints spare most text the pattern: one of them is in every match, in lower case.
	hints []string
	// pattern's first group that takes part in a match is the secret. With no group, the match is.
	pattern func() *pattern.Pattern
	// plausible, if set, tells secrets from the ordinary words that the pattern also matches.
	plausible func(secret string) bool
}

// fast is lazy for a pattern that seldom matches, which package pattern finds out much sooner than regexp.
func fast(expr string) func() *pattern.Pattern {
	return sync.OnceValue(func() *pattern.Pattern { return pattern.MustCompile(expr) })
}

const (
	// secretName matches the end of the names under which secrets are assigned.
	secretName = `(?:password|passwd|passphrase|token|secret|(?:api|access|secret|private|account|signing|encryption)[_-]?key|key[_-]data|credentials_json)`
	// secretValue matches a value in escaped quotes, in quotes or bare. The closing quote may have been cut off.
	secretValue = `(?:\\"([^"\\\n]+)|"((?:[^"\\\n]|\\.)+)|'([^'\n]+)|([^\s"'\\,;&][^\s"',;&]*))`
)

var secretNameHints = []string{"passw", "passphrase", "token", "secret", "key", "credentials_json"}

var secretRules = []secretRule{
	{hints: []string{"private key"}, pattern: fast(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*(.+?)\s*(?:-----END |$)`)},
	// An excerpt may start in the middle of a key, where only its shape is left.
	{hints: []string{""}, pattern: fast(`(?m)^[ \t]*([A-Za-z0-9+/]{64}|[A-Za-z0-9+/]{70})[ \t]*$`), plausible: looksRandom},
	{hints: []string{"private key"}, pattern: fast(`(?m)^[ \t]*([A-Za-z0-9+/=]+)\s+-----END [A-Z ]*PRIVATE KEY`)},
	// GitHub's and GitLab's tokens.
	{hints: []string{"gh", "github_pat_", "glpat-"}, pattern: fast(`gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}`)},
	// AWS's key IDs, and Google's API keys, access tokens and client secrets.
	{hints: []string{"akia", "asia"}, pattern: fast(`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`)},
	{hints: []string{"aiza", "ya29.", "gocspx-"}, pattern: fast(`AIza[\w-]{30,}|ya29\.[\w.-]{16,}|GOCSPX-[\w-]{16,}`)},
	// The tokens of Slack, package registries, Vault, OpenShift and API vendors.
	{hints: []string{"xox", "hooks.slack.com"}, pattern: fast(`xox[a-z]-[\w-]{10,}|hooks\.slack\.com/services/([\w/]+)`)},
	{
		hints:   []string{"npm_", "pypi-", "dckr_pat_", "hvs.", "sha256~", "sk-", "sk_live_"},
		pattern: fast(`\b(?:npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{30,}|dckr_pat_[\w-]{16,}|hvs\.[\w-]{20,}|sha256~[\w-]{30,}|sk-[\w-]{32,}|sk_live_\w{16,})`), plausible: hasUpperCase,
	},
	// JSON web tokens, which service account tokens are, and PEM blocks in base64, as in a kubeconfig.
	{hints: []string{"eyj"}, pattern: fast(`eyJ[\w-]{8,}\.eyJ[\w-]{8,}(?:\.[\w-]*)?`)},
	{hints: []string{"ls0tls1crudjti"}, pattern: fast(`LS0tLS1CRUdJTi[A-Za-z0-9+/=]{20,}`)},
	// Credentials in addresses.
	{hints: []string{"://"}, pattern: fast(`://([^\s/:@"']*:[^\s/"']+|[\w.~%-]{20,})@`)},
	{hints: []string{"sig", "credential=", "key="}, pattern: fast(`(?i)[?&;](?:sig|key|(?:x-amz-|x-goog-)?(?:signature|credential))=([^\s&"']{8,})`)},
	// Credentials in headers and on command lines.
	{hints: []string{"authorization"}, pattern: fast(`(?i)authorization\\?["']?[:=] ?[\["'\\]*(?:bearer|basic|token|digest|negotiate) +([^\s"'\\\]]+)`), plausible: notPlaceholder},
	{hints: []string{"bearer "}, pattern: fast(`(?i)\bbearer +([\w.~+/=-]{16,})`), plausible: notWord},
	{hints: []string{"cookie:"}, pattern: fast(`(?i)\bcookie: *([^\s=]+=[^\n"']+)`)},
	{hints: []string{`"auth`}, pattern: fast(`"auth\\?": ?\\?"([A-Za-z0-9+/=]{8,})`)},
	{hints: []string{"curl "}, pattern: fast(`\bcurl .*?(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)`), plausible: notPlaceholder},
	{hints: []string{" login "}, pattern: fast(` login (?:.*? )?-p[ =]?` + secretValue), plausible: notPlaceholder},
	{hints: []string{"--certificate-key"}, pattern: fast(`--certificate-key[ =]([0-9a-f]{32,})`)},
	{hints: secretNameHints, pattern: fast(`(?i)(?:^|\s)--?[\w-]*` + secretName + ` +` + secretValue), plausible: flagValue},
	// An equals sign or a quoted key assigns. After a bare colon, Go's errors go on in prose.
	{hints: secretNameHints, pattern: fast(`(?i)` + secretName + `(?:=| = |\\?["'] ?[:=] ?)` + secretValue), plausible: notPlaceholder},
	{hints: secretNameHints, pattern: fast(`(?i)` + secretName + `: *` + secretValue), plausible: notWord},
	// A pod's variable has its name in one field and its value in the next.
	{hints: []string{"value"}, pattern: fast(`(?i)` + secretName + `\\?"?[,\s]+\\?"?value\\?"?: ?` + secretValue), plausible: variableValue},
	{hints: []string{"passw"}, pattern: fast(`(?im)^[ \t-]*[\w.-]*passw(?:or)?d: +(\S+)[ \t]*$`), plausible: notPlaceholder},
}

// notPlaceholder rejects what scripts and programs print where a secret would be: a mask, a
// variable, the path of its file, or the namespace and name of a Kubernetes Secret.
func notPlaceholder(value string) bool {
	switch strings.ToLower(value) {
	case "true", "false", "on", "off", "nil", "null", "none":
		return false
	}
	return !placeholder().MatchString(value)
}

var placeholder = lazy(`^(?:[*xX]+$|\$[{(A-Z_]|<\w+>|[{\[&]|\(\*|%[sv]|/(?:etc|var|tmp|home|root|run|secrets?|usr|workspace)/|[a-z][a-z0-9-]*/[a-z][a-z0-9.-]*$)`)

// notWord also rejects prose, as in "failed to get token: unauthorized".
func notWord(value string) bool {
	return len(value) >= 8 && notPlaceholder(value) && !word().MatchString(value)
}

var word = lazy(`^(?:[A-Z]?[a-z]+(?:[ _./-]?[A-Za-z][a-z]+)*[.:)\]]*|[A-Z_]+:?|\w+:|https?://.*)$`)

func flagValue(value string) bool { return value[0] != '-' && notPlaceholder(value) }

// variableValue also rejects the field that Go prints next when the value is empty.
func variableValue(value string) bool {
	return !strings.HasPrefix(value, "ValueFrom:") && notPlaceholder(value)
}

func hasUpperCase(s string) bool { return strings.ContainsFunc(s, unicode.IsUpper) }

// looksRandom tells base64 from a digest in hexadecimal and from a path.
func looksRandom(s string) bool {
	return hasUpperCase(s) && strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsDigit) && strings.Count(s, "/") < 6
}

// Redact returns s with tokens, keys, passwords and the credentials in
// addresses replaced by Redacted. It first drops escape sequences and control
// characters other than \n and \t, which could hide a secret from the patterns.
func Redact(s string) string {
	s = printable(s)
	lower := strings.ToLower(s)
	for _, rule := range secretRules {
		hinted := slices.ContainsFunc(rule.hints, func(hint string) bool { return strings.Contains(lower, hint) })
		if hinted && rule.pattern().MatchString(s) {
			s = replaceSecrets(s, rule.pattern().Regexp(), rule.plausible)
		}
	}
	return s
}

func replaceSecrets(s string, re *regexp.Regexp, plausible func(string) bool) string {
	var b strings.Builder
	done := 0
	for _, match := range re.FindAllStringSubmatchIndex(s, -1) {
		start, end := match[0], match[1]
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 {
				start, end = match[group], match[group+1]
				break
			}
		}
		if start == end || (plausible != nil && !plausible(s[start:end])) {
			continue
		}
		b.WriteString(s[done:start])
		b.WriteString(Redacted)
		done = end
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// Redactor adds an operator's own patterns to the built-in ones. A nil
// Redactor has only those. It is safe for concurrent use.
type Redactor struct {
	patterns []*regexp.Regexp
}

// NewRedactor compiles RE2 patterns. If a pattern has a group, only the first
// group that takes part in a match is redacted; otherwise the whole match is.
func NewRedactor(patterns ...string) (*Redactor, error) {
	r := &Redactor{}
	for _, expr := range patterns {
		compiled, err := regexp.Compile(expr)
		if err != nil {
			return nil, fmt.Errorf("compiling the redaction pattern %q: %w", expr, err)
		}
		r.patterns = append(r.patterns, compiled)
	}
	return r, nil
}

// Redact is the package's Redact, with r's patterns too.
func (r *Redactor) Redact(s string) string {
	if r != nil {
		s = printable(s)
		for _, re := range r.patterns {
			s = replaceSecrets(s, re, nil)
		}
	}
	return Redact(s)
}
