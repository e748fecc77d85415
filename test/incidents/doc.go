// Package incidents replays five failures that cost Kubernetes contributors
// days, through the whole bot, from the event to the comment. Their logs are
// written for these tests. The comments are the golden files in testdata.
package incidents
