package clusterloader

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/junit"
	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

const (
	slowList = "{Resource:pods Subresource: Verb:LIST Scope:cluster Latency:perc50: 2s, perc90: 14s, perc99: 41.5s Count:1600 SlowCount:55}"
	slowPut  = "{Resource:nodes Subresource:status Verb:PUT Scope:resource Latency:perc50: 9ms, perc90: 90ms, perc99: 1.8s Count:12}"
	listText = "LIST pods (cluster scope) p99 was 41.5s, threshold 30s, 1600 samples"
)

var errorTexts = map[string]struct{ text, want string }{
	"API calls":      {"top latency metric: there should be no high-latency requests, but: [got: &" + slowList + "; expected perc99 <= 30s got: " + slowPut + "; expected perc99 <= 1s]", listText + "; PUT nodes/status (resource scope) p99 was 1.8s, threshold 1s, 12 samples"},
	"unnamed calls":  {"top latency metric: there should be no high-latency requests", "API latency was over its threshold"},
	"pod startup":    {"pod startup: too high latency 99th percentile: got 7.1s expected: 5s", "pod startup p99 was 7.1s, threshold 5s"},
	"old startup":    {"pod startup: too high latency 90th percentile: 5.2s", "pod startup p90 was 5.2s"},
	"availability":   {"API availability: SLO not fulfilled (expected >= 99.50, got: 98.10)", "API availability was 98.10%, threshold 99.50%"},
	"throughput":     {"scheduler throughput: actual throughput 63.400000 lower than threshold 100.000000", "scheduler throughput was 63.4 pods/s, threshold 100 pods/s"},
	"resources":      {"resource constraints: 2 constraints violated: [container dns-1/dns is using 0.25/0.2 CPU container dns-1/dns is using 80.5/60 MB of memory]", "dns-1/dns was 0.25 CPU, threshold 0.2 CPU; dns-1/dns was 80.5 MB, threshold 60 MB"},
	"query":          {"DNS Latency: [Perc99: sample above threshold: want: less or equal than 0.5, got: 1.25]", "DNS Latency Perc99 was 1.25, threshold 0.5"},
	"OOM":            {"[action gather failed for ClusterOOMsTracker measurement: OOMs recorded: [{Node:node-1 Process:exporter ProcessMemory:9kB ProcessID:7}]]", "exporter ran out of memory on node-1"},
	"restarts":       {"container restarts: container restart count validation: [restartCount({Container:dns Pod:dns-1 Namespace:kube-system}) = 3, expected <= 0]", "dns-1/dns restart count was 3, threshold 0"},
	"system pods":    {"restart counts violation: RestartCount(dns-1, dns)=2, want <= 1", "dns-1/dns restart count was 2, threshold 1"},
	"timed out":      {"4 objects timed out: Deployments: a/1, a/2, a/3, a/4", "4 Deployments timed out: a/1, a/2, a/3"},
	"any other text": {"unknown objects statuses: []", "Gather: unknown objects statuses: []"},
}

func TestViolations(t *testing.T) {
	for name, tc := range errorTexts {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, v := range Violations(logline.Split(":0\n[measurement call Method - Gather error: "+tc.text+"]", 1)) {
				got = append(got, v.String())
				if v.Method != "Method" || v.Identifier != "Gather" || v.Line.Number != 2 || v.Kind.IsSLO() != (name != "timed out" && name != "any other text") {
					t.Errorf("got %+v", v)
				}
			}
			if diff := cmp.Diff(tc.want, strings.Join(got, "; ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

const (
	warning = "I0301 api.go:1] API: WARNING Top latency metric: " + slowList + "; threshold: 30s\nI0301 api.go:1] API: Top latency metric: " + slowPut + "; threshold: 5s\n"
	results = `W0301 executor.go:1] Got errors during step execution: [measurement call API - API error: top latency metric: there should be no high-latency requests]
E0301 clusterloader.go:1]   Test: testing/load/config.yaml
E0301 clusterloader.go:2]   Status: Fail
E0301 clusterloader.go:3]   Errors: [object creation error: timed out
measurement call API - API error: top latency metric: there should be no high-latency requests]
E0301 clusterloader.go:4] -----
I0301 clusterloader.go:1]   Test: testing/idle/config.yaml
I0301 clusterloader.go:2]   Status: Success
`
)

func read(text string) *Log {
	var g Log
	logline.Split(text, 1).Feed(&g)
	return &g
}

func TestLog(t *testing.T) {
	g := read(warning + results)
	var got []string
	for _, v := range g.Violations() {
		got = append(got, fmt.Sprint(v.Line.Number, " ", v))
	}
	for _, test := range g.Tests() {
		got = append(got, fmt.Sprint(test.Name, " ", test.Failed, len(test.Errors)))
	}
	if diff := cmp.Diff([]string{"1 " + listText, "testing/load/config.yaml true 2", "testing/idle/config.yaml false 0"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAWarningAloneIsNoViolation(t *testing.T) {
	if got := read(warning).Violations(); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestWithoutOverall(t *testing.T) {
	cases := []junit.Case{
		{Class: "ClusterLoaderV2", Name: "load overall (load.yaml)"},
		{Class: "ClusterLoaderV2", Name: "load: [step: 08] Gather"},
		{Class: "ClusterLoaderV2", Name: "idle overall (idle.yaml)"},
	}
	if diff := cmp.Diff(cases[1:], WithoutOverall(cases)); diff != "" {
		t.Error(diff)
	}
}

const apiReport = `{"dataItems": [
{"data": {"Perc50": 1, "Perc99": 20000}, "unit": "ms", "labels": {"Count": "9", "Resource": "pods", "Scope": "cluster", "Verb": "LIST"}},
{"data": {"Perc50": 1, "Perc99": 1500.2}, "unit": "ms", "labels": {"Count": "7", "Resource": "leases", "Scope": "resource", "Verb": "PUT"}}]}`

func TestReadReport(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"APIResponsiveness_load":      {apiReport, "LIST pods (cluster scope) p99=20000ms;PUT leases (resource scope) p99=1500.2ms;"},
		"PodStartupLatency_Big_load":  {`{"dataItems":[{"data":{"Perc99":2},"unit":"ms","labels":{"Metric":"pod_startup"}}]}`, "pod_startup p99=2ms;"},
		"GenericPrometheusQuery DNS":  {`{"dataItems":[{"data":{"Lookups":5,"Errors":1}}]}`, "Errors=1;Lookups=5;"},
		"SchedulingThroughput_load":   {`{"perc50":20,"max":25}`, "scheduler throughput max=25pods/s;scheduler throughput p50=20pods/s;"},
		"ResourceUsageSummary_load":   {`{"99":[{"Name":"dns-a/dns","Cpu":2,"Mem":1048576},{"Name":"dns-b/dns","CPU":1,"Mem":2097152}]}`, "dns CPU p99=2cores;dns memory p99=2MiB;"},
		"APIResponsiveness_cut-short": {apiReport[:len(apiReport)-115], "LIST pods (cluster scope) p99=20000ms;"},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := ReadReport("artifacts/"+name+"_2025-03-01T12:00:00+08:00.txt", strings.NewReader(tc.text))
			got := ""
			for _, f := range report.Figures {
				got += fmt.Sprintf("%s=%g%s;", f.Name, f.Value, f.Unit)
			}
			if report.Name != name || got != tc.want || (err != nil) != strings.HasSuffix(name, "cut-short") {
				t.Errorf("got %s with %q and error %v, want %q", report.Name, got, err, tc.want)
			}
		})
	}
}

func TestReportNameRefusesOtherFiles(t *testing.T) {
	for _, file := range []string{"build-log.txt", "APIResponsiveness.json", "EtcdMetrics_load_2025-03-01T12:00:00Z.json"} {
		if name, ok := ReportName(file); ok {
			t.Errorf("ReportName(%q) = %q", file, name)
		}
	}
}

func TestSlowCalls(t *testing.T) {
	report, err := ReadReport("APIResponsiveness_load_2025-03-01T12:00:00Z.json", strings.NewReader(apiReport))
	slow := report.SlowCalls()
	if err != nil || len(slow) != 1 || slow[0].Line.Number != 3 || slow[0].String() != "PUT leases (resource scope) p99 was 1.5s, threshold 1s, 7 samples" {
		t.Errorf("got %v and error %v", slow, err)
	}
}

func FuzzLog(f *testing.F) {
	f.Add(warning + results)
	for _, tc := range errorTexts {
		f.Add("[measurement call Method - Gather error: " + tc.text + "]")
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, v := range read(text).Violations() {
			if v.Kind == "" || v.String() == "" || v.Line.Number == 0 {
				t.Errorf("incomplete violation %+v", v)
			}
		}
	})
}

func FuzzReadReport(f *testing.F) {
	f.Add(apiReport)
	f.Add(`{"99":[{"Name":"a/b","CPU":1}],"max":2}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"APIResponsiveness", "ResourceUsageSummary", "SchedulingThroughput"} {
			report, _ := ReadReport(name+"_2025-03-01T12:00:00Z.json", strings.NewReader(text))
			if len(report.SlowCalls()) > len(report.Figures) {
				t.Error("more slow calls than figures")
			}
		}
	})
}
