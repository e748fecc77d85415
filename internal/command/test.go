package command

import "fmt"

// Test is a text that may ask Prow for jobs, with /test, /retest or their kin.
// Prow reads a new comment, review, review comment or pull request.
type Test struct {
	Origin
	// Source is the type of the event, since each type numbers its own objects.
	Source string
	Body   string
}

// String keeps the text out of logs.
func (t Test) String() string { return fmt.Sprintf("%s %d on %s", t.Source, t.CommentID, t.Thread) }
