package main

import (
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyADrainOutlastsTheFirstSignal(t *testing.T) {
	for drains, want := range map[bool]time.Duration{false: time.Second, true: time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			signals := make(chan os.Signal, 2)
			signals <- os.Interrupt
			defer time.AfterFunc(time.Minute, func() { signals <- os.Interrupt }).Stop()
			start, cancelled := time.Now(), false
			awaitInterruption(signals, func() { cancelled = true }, drains)
			if took := time.Since(start); took != want || !cancelled {
				t.Errorf("draining: %v: ended after %s, cancelled: %v; want %s", drains, took, cancelled, want)
			}
		})
	}
}
