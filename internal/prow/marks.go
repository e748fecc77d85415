package prow

import (
	"encoding/json"
	"time"

	"k8s.io/apimachinery/pkg/types"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// Each mark has an annotation of its own, so that no two writers share one.
const (
	releaseKey = "scalewarden.dev/release"
	placeKey   = "scalewarden.dev/place"
	bumpKey    = "scalewarden.dev/bump"
	abortKey   = "scalewarden.dev/abort"

	markVersion = 1
)

// Marks are what the bot has noted on a ProwJob. A rerun from Deck copies the
// annotations, so each is bound to the UID of the job that it was written on.
type Marks struct {
	Release *Release
	// CopiedRelease is the release of the job that this one is a rerun of.
	CopiedRelease *Release
	Place         *Place
	Bump          *Bump
	Abort         *Abort
}

// Release records that the bot let a job out of the hold queue.
type Release struct {
	At time.Time `json:"at"`
	// Waited says that the pull request may have been told of a wait.
	Waited bool `json:"waited,omitempty"`
	// MaxConcurrency is the value that the release took out of the spec.
	MaxConcurrency int `json:"maxConcurrency,omitempty"`
}

// Place records the place in line that a job took over from an earlier one.
type Place struct {
	Since  time.Time `json:"since"`
	Bumped time.Time `json:"bumped,omitzero"`
}

// Bump records that an admin moved a job to the front.
type Bump struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
}

// Abort records why the bot stopped a job.
type Abort struct {
	Cause Cause `json:"cause"`
	// By and Comment name the person who asked, and the request.
	By      string `json:"by,omitempty"`
	Comment int64  `json:"comment,omitempty"`
}

// Cause is why the bot stopped a job.
type Cause string

// The causes of an abort.
const (
	Closed    Cause = "closed"
	Pushed    Cause = "pushed"
	Expired   Cause = "expired"
	Cancelled Cause = "cancelled"
	Doomed    Cause = "doomed"
)

// envelope is an annotation's value.
type envelope[T any] struct {
	Version int       `json:"v"`
	UID     types.UID `json:"uid"`
	Mark    *T        `json:"mark"`
}

func marksOf(pj *prowapi.ProwJob) Marks {
	m := Marks{
		Release: own[Release](pj, releaseKey),
		Place:   own[Place](pj, placeKey),
		Bump:    own[Bump](pj, bumpKey),
		Abort:   own[Abort](pj, abortKey),
	}
	if m.Release == nil {
		m.CopiedRelease = unwrap[Release](pj, releaseKey).Mark
	}
	return m
}

// own returns a mark if it was written on this very job.
func own[T any](pj *prowapi.ProwJob, key string) *T {
	if e := unwrap[T](pj, key); e.UID == pj.UID {
		return e.Mark
	}
	return nil
}

// unwrap takes an annotation that cannot be read for none. The job then counts
// as one that bypassed the hold, which is the safe side.
func unwrap[T any](pj *prowapi.ProwJob, key string) envelope[T] {
	var e envelope[T]
	text, ok := pj.Annotations[key]
	if !ok || json.Unmarshal([]byte(text), &e) != nil || e.Version != markVersion {
		return envelope[T]{}
	}
	return e
}
