package diagnose

// CrossRun is what other runs add to a Diagnosis.
type CrossRun struct{}
