package command

import "fmt"

// Test is a text that may ask Prow for jobs, with /test, /retest or their kin.
// Prow reads a new comment, review, review comment or pull request.
type Test struct {
	Origin
	Source Source
	Body   string
}

// Source is the kind of object that holds a text. Each kind has IDs of its own.
type Source string

// The places in which Prow reads commands.
const (
	FromComment       Source = "comment"
	FromReview        Source = "review"
	FromReviewComment Source = "review comment"
	FromPullRequest   Source = "pull request"
)

// String keeps the text out of logs.
func (t Test) String() string { return fmt.Sprintf("%s %d on %s", t.Source, t.CommentID, t.Thread) }
