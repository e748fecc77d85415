package github

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	gh "github.com/google/go-github/v62/github"
)

var (
	// ErrNotFound means that the object does not exist, or that the bot may not see it.
	ErrNotFound = errors.New("not found")
	// ErrNotInstalled means that the App is not installed there. It is also an ErrNotFound.
	ErrNotInstalled = fmt.Errorf("the App's installation was %w", ErrNotFound)
	// ErrRefused means that GitHub understood the call and will refuse it again:
	// a permission is missing, the thread is locked, or the input is invalid.
	ErrRefused = errors.New("refused")
)

// Permanent reports whether repeating the call that returned err is pointless.
func Permanent(err error) bool {
	return errors.Is(err, ErrNotFound) || errors.Is(err, ErrRefused)
}

// LimitError means that a call was not made, or not acted on, because of a
// rate limit. It is safe to repeat once the wait is over.
type LimitError struct {
	Limit string
	Wait  time.Duration
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s reached: retry in %s", e.Limit, e.Wait.Round(time.Second))
}

// RetryAfter tells a work queue how long to wait.
func (e *LimitError) RetryAfter() time.Duration { return e.Wait }

// translate adds this package's meaning to an error from go-github.
func (c *Client) translate(err error) error {
	if limit, ok := errors.AsType[*LimitError](err); ok {
		return limit
	}
	// go-github refuses by itself once a response has said that no calls remain.
	if spent, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return &LimitError{Limit: primaryLimit, Wait: max(spent.Rate.Reset.Sub(c.opts.Now()), time.Second)}
	}
	switch statusOf(err) {
	case http.StatusNotFound, http.StatusGone:
		return fmt.Errorf("%w: %w", ErrNotFound, err)
	case http.StatusForbidden, http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

// statusOf returns the HTTP status behind err, or 0.
func statusOf(err error) int {
	if failed, ok := errors.AsType[*gh.ErrorResponse](err); ok && failed.Response != nil {
		return failed.Response.StatusCode
	}
	return 0
}
