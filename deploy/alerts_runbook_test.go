package deploy

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEachAlertHasARunbookEntry(t *testing.T) {
	rules, err := os.ReadFile("alerts.yaml")
	if err != nil {
		t.Fatal(err)
	}
	runbook, err := os.ReadFile("../docs/runbook.md")
	if err != nil {
		t.Fatal(err)
	}
	alerts := regexp.MustCompile(`(?s)- alert: (\w+).*?runbook_url: \S+#(\w+)`).FindAllStringSubmatch(string(rules), -1)
	if want := strings.Count(string(rules), "- alert:"); len(alerts) != want || want == 0 {
		t.Fatalf("%d of %d alerts have a runbook_url", len(alerts), want)
	}
	for _, alert := range alerts {
		name, anchor := alert[1], alert[2]
		if anchor != strings.ToLower(name) || !strings.Contains(string(runbook), "\n## "+name+"\n") {
			t.Errorf("%s links to #%s, which is not its entry in the runbook", name, anchor)
		}
	}
}
