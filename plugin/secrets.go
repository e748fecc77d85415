package plugin

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Secrets are the tokens that deliveries are signed with.
type Secrets struct {
	// tokens is keyed by "org/repo", "org" or everyScope.
	tokens map[string][][]byte
}

const everyScope = "*"

// listOfTokens tells a broken YAML file from a token, which may hold any text.
var listOfTokens = regexp.MustCompile(`\bvalue"?\s*:`)

// ParseSecrets reads an HMAC file in either form that Prow's hook takes: one
// token, or YAML that lists tokens by "org/repo", "org" or "*". Its errors
// quote nothing but those keys.
func ParseSecrets(data []byte) (*Secrets, error) {
	data = bytes.TrimSpace(data)
	if len(data) == 0 {
		return nil, errors.New("the HMAC secret is empty")
	}
	var scopes map[string][]struct {
		Value string `yaml:"value"`
	}
	if err := yaml.Unmarshal(data, &scopes); err != nil {
		if listOfTokens.Match(data) {
			return nil, errors.New(`the HMAC file is neither one token nor YAML of the form "SCOPE: [{value: TOKEN}]"`)
		}
		return &Secrets{tokens: map[string][][]byte{everyScope: {data}}}, nil
	}
	if len(scopes) == 0 {
		return nil, errors.New("the HMAC file lists no secret")
	}
	s := &Secrets{tokens: map[string][][]byte{}}
	for scope, tokens := range scopes {
		s.tokens[scope] = nil // A scope with no tokens still hides the wider ones.
		for _, token := range tokens {
			if token.Value == "" {
				return nil, fmt.Errorf("an HMAC secret for %q is empty", scope)
			}
			s.tokens[scope] = append(s.tokens[scope], []byte(token.Value))
		}
	}
	return s, nil
}

// verify reports whether sum is the payload's HMAC under one of its tokens.
func (s *Secrets) verify(payload, sum []byte) bool {
	for _, token := range s.tokensFor(payload) {
		mac := hmac.New(sha256.New, token)
		mac.Write(payload)
		if hmac.Equal(mac.Sum(nil), sum) {
			return true
		}
	}
	return false
}

// tokensFor returns the tokens of the narrowest scope that holds the payload's
// repository. As in hook, the wider scopes then do not count.
func (s *Secrets) tokensFor(payload []byte) [][]byte {
	if tokens, ok := s.tokens[everyScope]; ok && len(s.tokens) == 1 {
		return tokens
	}
	var event struct {
		Repository struct {
			FullName string `json:"full_name"`
		} `json:"repository"`
		Organization struct {
			Login string `json:"login"`
		} `json:"organization"`
	}
	if err := json.Unmarshal(payload, &event); err != nil {
		return nil
	}
	repo := event.Repository.FullName
	org, _, _ := strings.Cut(repo, "/")
	if repo == "" {
		org = event.Organization.Login
	}
	for _, scope := range []string{repo, org, everyScope} {
		if tokens, ok := s.tokens[scope]; ok {
			return tokens
		}
	}
	return nil
}
