package plugin

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/prow/pkg/pluginhelp"

	"github.com/scalewarden/scalewarden/internal/command"
)

func TestHelpCoversEveryCommand(t *testing.T) {
	answer := httptest.NewRecorder()
	NewHelp().ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/help", strings.NewReader("[]")))
	var help pluginhelp.PluginHelp
	if err := json.Unmarshal(answer.Body.Bytes(), &help); err != nil {
		t.Fatal(err)
	}
	var shown []command.Verb
	for _, entry := range help.Commands {
		for _, example := range entry.Examples {
			found := command.Parse(command.Origin{}, example)
			if len(found.Pool)+len(found.Diagnose) != 1 {
				t.Errorf("the example %q is no command", example)
			}
			for _, c := range found.Pool {
				shown = append(shown, c.Verb)
			}
		}
	}
	for _, verb := range append(command.Verbs(), command.Show) {
		if !slices.Contains(shown, verb) {
			t.Errorf("no example of /pool %s", verb)
		}
	}
}

func TestAnUnreadyServerIsAlive(t *testing.T) {
	health := NewHealth(func() error { return errors.New("draining") })
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/healthz/ready": http.StatusServiceUnavailable} {
		answer := httptest.NewRecorder()
		if health.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil)); answer.Code != want {
			t.Errorf("%s: got %d, want %d", path, answer.Code, want)
		}
	}
}
