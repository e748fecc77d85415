package config

import "github.com/scalewarden/scalewarden/internal/inert"

// Redactor returns what hides the secrets of Redact, besides the well-known kinds.
func (o *Operator) Redactor() *inert.Redactor {
	var patterns []string
	for _, p := range o.Redact {
		if re := p.Regexp(); re != nil {
			patterns = append(patterns, re.String())
		}
	}
	redactor, _ := inert.NewRedactor(patterns...) // Each pattern has compiled once already.
	return redactor
}
