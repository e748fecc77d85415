// Package sim replays a week of Kubernetes' 5,000-node jobs through [pool.Decide],
// and through two ways of doing without it. It has only tests:
//
//	go test -run '^$' -bench Week -benchtime 1x ./internal/pool/sim
//
// This is a simulation. The jobs' schedules, timeouts and limits and the pools'
// sizes are real. The presubmits' arrivals, the runs' lengths and the janitor's
// pace are assumptions, all stated in workload_test.go. Plank, horologium, sinker
// and Boskos are models that move in steps of one minute, and the bot always sees
// the present state.
package sim
