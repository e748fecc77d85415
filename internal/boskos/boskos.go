// Package boskos reads a Boskos server's counts. It never leases or changes
// anything.
package boskos

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/scalewarden/scalewarden/internal/pool"
)

const (
	// timeout is short, as a pool's decision waits for the answer. Boskos's own
	// client retries for 14 seconds, which is why it is not used.
	timeout  = 5 * time.Second
	maxBytes = 4 << 20
)

var errUnknownType = errors.New("it does not know the type, or cannot read its storage")

// Read returns the counts of one resource type from the server at baseURL. With
// an error, the result's Problem says what to tell people.
func Read(ctx context.Context, baseURL, resourceType string) (pool.Boskos, error) {
	counts, err := get(ctx, baseURL, resourceType)
	if err == nil {
		return counts, nil
	}
	problem := pool.BoskosDown
	if errors.Is(err, errUnknownType) {
		problem = pool.BoskosType
	}
	return pool.Boskos{Problem: problem}, fmt.Errorf("ask Boskos about %q: %w", resourceType, err)
}

func get(ctx context.Context, baseURL, resourceType string) (pool.Boskos, error) {
	if baseURL == "" {
		return pool.Boskos{}, errors.New("boskos.url is not set")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/metric?type="+url.QueryEscape(resourceType), nil)
	if err != nil {
		return pool.Boskos{}, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return pool.Boskos{}, err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		return parse(io.LimitReader(resp.Body, maxBytes), resourceType)
	case http.StatusNotFound:
		return pool.Boskos{}, errUnknownType
	default:
		return pool.Boskos{}, fmt.Errorf("it answered %s", resp.Status)
	}
}

func parse(r io.Reader, resourceType string) (pool.Boskos, error) {
	var metric struct {
		Type    string         `json:"type"`
		Current map[string]int `json:"current"`
		Owner   map[string]int `json:"owner"`
	}
	if err := json.NewDecoder(r).Decode(&metric); err != nil {
		return pool.Boskos{}, fmt.Errorf("read its answer: %w", err)
	}
	if metric.Type != resourceType {
		return pool.Boskos{}, fmt.Errorf("it answered about type %q", metric.Type)
	}
	delete(metric.Owner, "")
	counts := pool.Boskos{Owners: metric.Owner}
	for state, n := range metric.Current {
		if n < 0 {
			return pool.Boskos{}, fmt.Errorf("it counts %d resources as %q", n, state)
		}
		switch state {
		case "free":
			counts.Free += n
		case "busy", "leased":
			counts.Busy += n
		case "dirty":
			counts.Dirty += n
		case "cleaning":
			counts.Cleaning += n
		default:
			counts.Other += n
		}
	}
	return counts, nil
}
