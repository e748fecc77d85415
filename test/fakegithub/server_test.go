package fakegithub

import "testing"

func TestRoutes(t *testing.T) { New(Options{}) }
