package gcs

import (
	"context"
	"io"
	"net/http"
)

// Google's library resumes a cut download by itself, and no option stops that.
// For an object stored with Content-Encoding: gzip, as Prow stores logs, it then
// skips the bytes that it has seen even though the server has skipped them too.
// It does give up when its context is done, so a failed read cancels that, and
// package artifacts resumes instead.

type cancelKey struct{}

// withSingleAttempt returns a context that singleAttempt cancels when the body
// of its response fails or is closed.
func withSingleAttempt(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	return context.WithValue(ctx, cancelKey{}, cancel)
}

type singleAttempt struct{ next http.RoundTripper }

func (t singleAttempt) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if cancel, ok := req.Context().Value(cancelKey{}).(context.CancelFunc); ok && err == nil && resp.StatusCode < http.StatusMultipleChoices {
		resp.Body = cancelOnClose{ReadCloser: resp.Body, cancel: cancel}
	}
	return resp, err
}

// cancelOnClose is enough, since the library closes a body that failed before it resumes.
type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (c cancelOnClose) Close() error {
	defer c.cancel()
	return c.ReadCloser.Close()
}
