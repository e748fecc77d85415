package command

// Test is a text that may ask Prow for jobs, with /test, /retest or their kin.
// Prow reads a new comment, review, review comment or pull request.
type Test struct {
	Origin
	// Source is the type of the event, since each type numbers its own objects.
	Source string
	Body   string
}
