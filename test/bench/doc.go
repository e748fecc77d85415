// Package bench measures "scalewarden diagnose" on large logs. Its figures are
// ratios within one run, so that they carry over between machines.
//
//	go test ./test/bench -run '^$' -bench . -benchtime 1x
//
// The logs are generated. -log-megabytes sets their size, and -log-file names a
// log of one's own to measure in place of the varied one.
package bench
