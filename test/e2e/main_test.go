//go:build e2e

// Package e2e tests the built binary beside real Prow, Boskos and Kubernetes. Run it with `make test-e2e`.
//
// The components race with each other, so a test waits for a state and never for a time. To show that a job does not
// start, it waits until the bot has said why the job is held, and checks the pods' whole history at the end.
package e2e

import (
	"os"
	"testing"

	"github.com/scalewarden/scalewarden/test/rig"
)

var cluster rig.Cluster

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }
