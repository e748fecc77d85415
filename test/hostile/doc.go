// Package hostile runs what a malicious pull request could leave in a bucket
// through the real diagnosis and its renderers. The tests use small inputs;
// BenchmarkFullSize uses full ones and reports their time and peak memory.
package hostile
