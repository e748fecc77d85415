package crossrun

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

func TestMissing(t *testing.T) {
	green := []string{
		"artifacts/Latency_load_2020-03-08T19:12:32Z.json",
		"artifacts/junit_01.xml",
		"artifacts/junit_02.xml",
		"artifacts/master-x7kq/kube-apiserver.log",
		"artifacts/master-x7kq/kube-scheduler.log",
		"artifacts/node-bvvz/kubelet.log",
		"artifacts/resources/ns-gmvp/Machine/worker-qbmrx.yaml",
		"podinfo.json",
	}
	own := []string{
		"artifacts/Latency_load_2020-03-10T07:01:02Z.json",
		"artifacts/master-p2rd/kube-scheduler.log",
		"artifacts/node-wkkt/kubelet.log",
		"artifacts/resources/ns-lzzt/Machine/worker-hhtcw.yaml",
	}
	want := []string{"artifacts/junit_01.xml", "artifacts/master-x7kq/kube-apiserver.log"}
	if diff := cmp.Diff(want, missing(own, green)); diff != "" {
		t.Errorf("missing (-want +got):\n%s", diff)
	}
}

func TestFigures(t *testing.T) {
	seconds := func(name string, value float64) diagnose.Measurement {
		return diagnose.Measurement{Name: name, Value: value, Unit: "s"}
	}
	d := &diagnose.Diagnosis{
		Violations:   []diagnose.Violation{{Verb: "LIST", Subject: "LIST pods (cluster scope)"}},
		Measurements: []diagnose.Measurement{seconds("steady", 0), seconds("new", 1), seconds("tripled", 3), seconds("API: LIST pods (cluster scope) p99", 31)},
	}
	green := []diagnose.Measurement{seconds("steady", 0), seconds("gone", 1), seconds("tripled", 1), seconds("API: LIST pods (cluster scope) p99", 29)}
	want := []diagnose.FigurePair{
		{Name: "API: LIST pods (cluster scope) p99", Unit: "s", Value: 31, Green: 29},
		{Name: "tripled", Unit: "s", Value: 3, Green: 1},
		{Name: "steady", Unit: "s"},
	}
	if diff := cmp.Diff(want, figures(d, green)); diff != "" {
		t.Errorf("figures (-want +got):\n%s", diff)
	}
}
