package plugin

import (
	"encoding/json"
	"net/http"

	"sigs.k8s.io/prow/pkg/pluginhelp"
)

// NewHelp returns the endpoint that Prow's hook asks for the plugin's entries
// on its command help page.
func NewHelp() http.Handler {
	const admins = "The pool's admins, as named in scalewarden's config."
	help := pluginhelp.PluginHelp{
		Description: "scalewarden starts a scale job only when its pool can take it, and answers a failed job with a diagnosis.",
		Commands: []pluginhelp.Command{{
			Usage:       "/pool [POOL]",
			Description: "Shows who holds the pool, the queue, the expected starts and the maintainers' rules.",
			Examples:    []string{"/pool", "/pool aws-5k"},
			WhoCanUse:   "Anyone.",
			Featured:    true,
		}, {
			Usage:       "/pool cancel [JOB]",
			Description: "Withdraws the pull request's held jobs.",
			Examples:    []string{"/pool cancel"},
			WhoCanUse:   "The pull request's author, and the pool's admins.",
		}, {
			Usage:       "/pool bump [JOB]",
			Description: "Moves the pull request's held jobs ahead of the other pull requests.",
			Examples:    []string{"/pool bump"},
			WhoCanUse:   admins,
		}, {
			Usage:       "/pool pause [POOL] REASON",
			Description: "Releases no more jobs into the pool. Running jobs go on.",
			Examples:    []string{"/pool pause the quota is being raised"},
			WhoCanUse:   admins,
		}, {
			Usage:       "/pool resume [POOL]",
			Description: "Ends a pause.",
			Examples:    []string{"/pool resume"},
			WhoCanUse:   admins,
		}, {
			Usage:       "/diagnose [JOB|LINK]",
			Description: "Diagnoses the pull request's failed jobs, one job, or a linked run. On a flake issue it says whether the run shows the same failure as the earlier ones.",
			Examples:    []string{"/diagnose", "/diagnose pull-project-scale", "/diagnose https://prow.example.com/view/gs/ci-logs/logs/ci-project-scale/1234"},
			WhoCanUse:   "Anyone.",
			Featured:    true,
		}},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(help) // It fails only when the client has gone.
	})
}
