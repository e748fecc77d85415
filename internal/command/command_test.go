package command

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func describe(c Commands) []string {
	var all []string
	for _, p := range c.Pool {
		all = append(all, string(p.Verb)+":"+p.Args)
	}
	for _, d := range c.Diagnose {
		all = append(all, "diagnose:"+d.Target)
	}
	return all
}

func TestParse(t *testing.T) {
	for name, tc := range map[string]struct {
		body string
		want []string
	}{
		"bare":          {"/pool", []string{"show:"}},
		"a pool's name": {"/pool aws-5k", []string{"show:aws-5k"}},
		"a reason":      {"Sorry.\r\n/Pool PAUSE  quota is gone \r\n", []string{"pause:quota is gone"}},
		"several":       {"/pool cancel\n/diagnose", []string{"cancel:", "diagnose:"}},
		"wrapped job":   {"/diagnose `pull-scale`", []string{"diagnose:pull-scale"}},
		"wrapped link":  {"/diagnose [run](https://prow.example.com/1)", []string{"diagnose:https://prow.example.com/1"}},
		"no command":    {"try /pool\n /pool\n> /pool\n/pools\n/diagnosed", nil},
		"fenced":        {"````text\r\n/pool bump\r\n```\r\n/pool bump\r\n````\r\n/pool", []string{"show:"}},
		"inline code":   {"```a```\n/pool", []string{"show:"}},
		"a flood":       {strings.Repeat("/pool\n", 100), slices.Repeat([]string{"show:"}, MaxPerComment)},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, describe(Parse(Origin{}, tc.body))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("/pool pause why\n```\n/diagnose x\n```\n/diagnose <y>")
	f.Fuzz(func(t *testing.T, body string) {
		found := describe(Parse(Origin{}, body))
		if len(found) > MaxPerComment || strings.Contains(strings.Join(found, ""), "\n") {
			t.Errorf("got %q, want at most %d commands of one line each", found, MaxPerComment)
		}
	})
}
