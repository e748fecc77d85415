// Package browser tests the pool pages in headless Chromium. Its tests need the
// build tag "browser", and Chromium or Chrome on PATH.
//
// To look at the pages, keep their screenshots:
//
//	go test -tags browser ./test/browser -args -screenshots "$PWD/screenshots"
package browser
