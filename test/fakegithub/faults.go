package fakegithub

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FaultKind is a way in which GitHub fails.
type FaultKind int

// The faults. See also [Server.ExpireTokens] and [Server.DeleteComment].
const (
	// BadGateway answers 502 and does nothing.
	BadGateway FaultKind = iota + 1
	// LostAnswer does what was asked, and then drops the connection.
	LostAnswer
	// Timeout does what was asked, and stays silent until the caller gives up.
	Timeout
	// SecondaryLimit answers 403, with Retry-After if the fault has a Wait.
	SecondaryLimit
	// TooManyRequests answers 429, with Retry-After if the fault has a Wait.
	TooManyRequests
	// PrimaryLimit answers 403 with no calls remaining until Wait has passed.
	PrimaryLimit
	// TooQuick answers 422, as GitHub may when content is created in a burst.
	TooQuick
)

// Fault strikes one request.
type Fault struct {
	Kind FaultKind
	// Method, if set, selects the request.
	Method string
	// Path, if set, must be a part of the request's path.
	Path string
	// Skip is how many of the selected requests go through first.
	Skip int
	Wait time.Duration
}

// Inject arms a fault. Faults that select one request strike in the order given.
func (s *Server) Inject(f Fault) {
	defer s.enter()()
	s.faults = append(s.faults, &f)
}

// takeFault returns the fault that strikes r, or the zero Fault.
func (s *Server) takeFault(r *http.Request) Fault {
	for i, f := range s.faults {
		if (f.Method != "" && f.Method != r.Method) || !strings.Contains(r.URL.Path, f.Path) {
			continue
		}
		if f.Skip--; f.Skip < 0 {
			s.faults = slices.Delete(s.faults, i, i+1)
			return *f
		}
	}
	return Fault{}
}

// refuse answers in place of the API and reports true, if f is of that kind.
func (f Fault) refuse(w http.ResponseWriter, now time.Time) bool {
	status := http.StatusForbidden
	switch f.Kind {
	case BadGateway:
		failure(http.StatusBadGateway, "Server Error").send(w)
	case PrimaryLimit:
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(now.Add(f.Wait).Unix(), 10))
		failure(status, "API rate limit exceeded").send(w)
	case TooQuick:
		failure(http.StatusUnprocessableEntity, "Validation Failed: was submitted too quickly").send(w)
	case TooManyRequests:
		status = http.StatusTooManyRequests
		fallthrough
	case SecondaryLimit:
		if f.Wait > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(int(f.Wait.Seconds())))
		}
		failure(status, "You have exceeded a secondary rate limit").send(w)
	default:
		return false
	}
	return true
}
