package work

import "time"

// Delayer is an error that knows how long a retry must wait, as a rate limit does.
type Delayer interface {
	error
	RetryAfter() time.Duration
}

type later time.Duration

func (l later) Error() string { return "look again in " + time.Duration(l).String() }

// Later is what Do returns to be called again after a delay. It is no failure.
func Later(delay time.Duration) error { return later(delay) }

type permanent struct{ error }

func (p permanent) Unwrap() error { return p.error }

// Permanent marks an error that no retry can mend. It is logged and counted.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanent{err}
}
