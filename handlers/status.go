package handlers

import (
	"cmp"
	"time"

	"github.com/scalewarden/scalewarden/internal/github"
)

type statusEvent struct {
	envelope
	SHA         string       `json:"sha"`
	Context     string       `json:"context"`
	State       github.State `json:"state"`
	Description string       `json:"description"`
	TargetURL   string       `json:"target_url"`
	UpdatedAt   time.Time    `json:"updated_at"`
}

func (e statusEvent) missing() string { return cmp.Or(absent("sha", e.SHA), absent("state", e.State)) }

func (r *Router) status(e statusEvent) error {
	return r.To.StatusChanged(e.repo(), e.SHA, github.Status{
		Context: e.Context, State: e.State, Description: e.Description, URL: e.TargetURL, Updated: e.UpdatedAt.UTC(),
	})
}
