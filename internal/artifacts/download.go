package artifacts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"
)

const (
	// maxAttempts is how often in a row a request may fail without progress.
	maxAttempts = 3
	firstPause  = 100 * time.Millisecond
	// maxResumes ends a download from a server that gives a few bytes at a time.
	maxResumes = 100
)

var errStalled = errors.New("no data arrived in time")

// attempt is one request, which is cancelled when it stalls.
type attempt struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	stall  time.Duration
}

func newAttempt(ctx context.Context, stall time.Duration) *attempt {
	a := &attempt{stall: stall}
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	a.timer = time.AfterFunc(stall, func() { a.cancel(fmt.Errorf("%w (%v)", errStalled, stall)) })
	return a
}

// alive starts the wait for the next data anew.
func (a *attempt) alive() { a.timer.Reset(a.stall) }

// end releases the request. It returns err, or the stall that caused it.
func (a *attempt) end(err error) error {
	a.timer.Stop()
	if cause := context.Cause(a.ctx); err != nil && errors.Is(cause, errStalled) {
		err = cause
	}
	a.cancel(nil)
	return err
}

// retry makes a request until it succeeds or cannot. The disk gets one attempt.
func (r *Run) retry(ctx context.Context, request func(*attempt) error) error {
	for failures := 1; ; failures++ {
		a := newAttempt(ctx, r.opener.opts.Limits.Stall)
		err := a.end(request(a))
		if err == nil || r.dir.Scheme == Local {
			return err
		}
		if err := pauseAfter(ctx, err, failures); err != nil {
			return err
		}
	}
}

// pauseAfter waits before the next attempt, or returns why there is to be none.
func pauseAfter(ctx context.Context, failure error, failures int) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case IsPermanent(failure), errors.Is(failure, fs.ErrNotExist), errors.Is(failure, errNoIndex), errors.Is(failure, ErrUnavailable):
		return failure
	case failures >= maxAttempts:
		// The cause is only quoted: its io.ErrUnexpectedEOF would pass for a truncated file.
		return fmt.Errorf("%w after %d attempts: %s", ErrUnavailable, failures, failure.Error())
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(firstPause << (failures - 1)):
		return nil
	}
}

// download reads one remote file, over as many requests as it takes.
type download struct {
	ctx  context.Context
	run  *Run
	name string

	// attempt and body are nil between requests.
	attempt *attempt
	body    io.ReadCloser

	offset, size      int64
	version           string
	failures, resumes int
	err               error
}

func (r *Run) download(ctx context.Context, name string) (io.ReadCloser, error) {
	d := &download{ctx: ctx, run: r, name: name}
	for d.body == nil {
		if d.recover(d.connect()); d.err != nil {
			return nil, d.err
		}
	}
	return d, nil
}

// connect requests the file from the current offset.
func (d *download) connect() error {
	d.attempt = newAttempt(d.ctx, d.run.opener.opts.Limits.Stall)
	object, err := d.run.store.Get(d.attempt.ctx, d.run.dir.Join(d.name), d.offset)
	if err != nil {
		return err
	}
	d.attempt.timer.Stop()
	d.body = object.Body
	if d.offset == 0 {
		d.size, d.version = object.Size, object.Version
	} else if object.Version != d.version || object.Offset > d.offset {
		return fmt.Errorf("%w: the file changed while it was being read", ErrUnavailable)
	}
	// A server that ignores ranges starts from the beginning.
	_, err = io.CopyN(io.Discard, readerFunc(d.readBody), d.offset-object.Offset)
	return err
}

// readBody runs the stall timer only while it waits, since a slow consumer is no stall.
func (d *download) readBody(p []byte) (int, error) {
	d.attempt.alive()
	defer d.attempt.timer.Stop()
	return d.body.Read(p)
}

func (d *download) Read(p []byte) (n int, err error) {
	for n == 0 && d.err == nil && len(p) > 0 {
		if d.body == nil {
			d.recover(d.connect())
			continue
		}
		n, err = d.readBody(p)
		if n > 0 {
			d.offset += int64(n)
			d.failures = 0
			d.report(false)
		}
		switch {
		case err == nil:
		case d.offset == d.size, errors.Is(err, io.EOF) && d.offset > d.size:
			d.err = io.EOF
		case errors.Is(err, io.EOF):
			d.recover(io.ErrUnexpectedEOF)
		default:
			d.recover(err)
		}
	}
	if n > 0 {
		return n, nil
	}
	return 0, d.err
}

// recover drops a request that failed, and sets d.err if there is to be no other.
func (d *download) recover(failure error) {
	if failure == nil {
		return
	}
	failure = d.disconnect(failure)
	d.failures++
	if d.resumes++; d.resumes > maxResumes {
		failure = fmt.Errorf("%w: the download was cut %d times", ErrUnavailable, maxResumes)
	}
	d.err = pauseAfter(d.ctx, failure, d.failures)
}

func (d *download) disconnect(failure error) error {
	if d.attempt != nil {
		failure = d.attempt.end(failure)
	}
	if d.body != nil {
		d.body.Close()
	}
	d.attempt, d.body = nil, nil
	return failure
}

func (d *download) Close() error {
	d.report(true)
	d.err = fs.ErrClosed
	return d.disconnect(nil)
}

func (d *download) report(done bool) {
	if progress := d.run.opener.opts.Progress; progress != nil {
		progress(Progress{Name: d.name, Read: d.offset, Size: d.size, Done: done})
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
