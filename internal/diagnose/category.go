package diagnose

import "slices"

// Category is the kind of a run's first cause.
type Category string

// The categories. docs/diagnosis.md says what each one means.
const (
	PoolUnavailable Category = "pool-unavailable"
	EnvironmentLost Category = "environment-lost"
	LeakedResources Category = "leaked-resources"
	CloudCapacity   Category = "cloud-capacity"
	Credentials     Category = "credentials"
	ClusterSetup    Category = "cluster-setup"
	CIPod           Category = "ci-pod"
	Checkout        Category = "checkout"
	DependencyFetch Category = "dependency-fetch"
	Build           Category = "build"
	SLOViolation    Category = "slo-violation"
	TestFailure     Category = "test-failure"
	Timeout         Category = "timeout"
	ResultsMissing  Category = "results-missing"
	TeardownFailed  Category = "teardown"
	Passed          Category = "passed"
	Unknown         Category = "unknown"
)

// Categories returns every category, in the order of the manual.
func Categories() []Category {
	return []Category{
		PoolUnavailable, EnvironmentLost, LeakedResources, CloudCapacity, Credentials, ClusterSetup,
		CIPod, Checkout, DependencyFetch, Build, SLOViolation, TestFailure, Timeout, ResultsMissing,
		TeardownFailed, Passed, Unknown,
	}
}

// Valid reports whether c is one of the categories.
func (c Category) Valid() bool { return slices.Contains(Categories(), c) }

// IsCodeFault reports whether c lays the failure on the code under test.
func (c Category) IsCodeFault() bool {
	return c == Build || c == SLOViolation || c == TestFailure
}

// IsInfrastructure reports whether c lays the failure on what the job runs on.
// A cluster that never came up, a failed checkout and a timeout are neither this
// nor a code fault: a change can cause each of them, and so can its surroundings.
func (c Category) IsInfrastructure() bool {
	switch c {
	case PoolUnavailable, EnvironmentLost, LeakedResources, CloudCapacity, Credentials, CIPod, DependencyFetch, TeardownFailed:
		return true
	default:
		return false
	}
}

// Confidence says how far a diagnosis can be trusted.
type Confidence string

// The levels of confidence.
const (
	// High means that a tool named the cause and the run's outcome agrees.
	High Confidence = "high"
	// Medium means that the cause is known but its link to the outcome is inferred.
	Medium Confidence = "medium"
	// Low means that the diagnosis rests on symptoms or on ranked lines.
	Low Confidence = "low"
)

// Phase is the part of a job in which something happened. The zero Phase is unknown.
type Phase string

// The phases, in the order in which a job goes through them.
const (
	PhaseLease Phase = "lease"
	PhaseBuild Phase = "build"
	PhaseUp    Phase = "up"
	PhaseTest  Phase = "test"
	PhaseDump  Phase = "dump"
	PhaseDown  Phase = "down"
)

var phases = []Phase{PhaseLease, PhaseBuild, PhaseUp, PhaseTest, PhaseDump, PhaseDown}

// before reports whether both phases are known and p is the earlier.
func (p Phase) before(other Phase) bool {
	return p != "" && slices.Index(phases, p) < slices.Index(phases, other)
}

// afterTests reports whether p is the log dump or the teardown.
func (p Phase) afterTests() bool { return PhaseTest.before(p) }
