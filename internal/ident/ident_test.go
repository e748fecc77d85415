package ident

import "testing"

func TestParseRepo(t *testing.T) {
	for _, s := range []string{"example/project", "example/.github", "Ex-ample/a_b.c"} {
		if repo, err := ParseRepo(s); err != nil || repo.String() != s {
			t.Errorf("ParseRepo(%q) = %v, %v", s, repo, err)
		}
	}
	for _, s := range []string{"", "example", "example/", "a/b/c", "a/..", "a b/c", "a/b\n"} {
		if repo, err := ParseRepo(s); err == nil {
			t.Errorf("ParseRepo(%q) = %v, want an error", s, repo)
		}
	}
}

func TestRepoIsIgnoresCase(t *testing.T) {
	repo := Repo{"Example", "Project"}
	if !repo.Is(Repo{"example", "project"}) || repo.Is(Repo{"example", "other"}) {
		t.Errorf("%v.Is must match its lower-case spelling and no other name", repo)
	}
}

func TestRepoIn(t *testing.T) {
	for scope, want := range map[string]bool{"Example": true, "example/Project": true, "example/other": false, "project": false} {
		if got := (Repo{"example", "project"}).In([]string{"elsewhere", scope}); got != want {
			t.Errorf("In(%q) = %t", scope, got)
		}
	}
}

func TestBuildIDsCompareAsNumbers(t *testing.T) {
	ascending := []BuildID{"", "9", "10", "11", "18446744073709551616"}
	for i := 1; i < len(ascending); i++ {
		if a, b := ascending[i-1], ascending[i]; a.Compare(b) >= 0 || b.Compare(a) <= 0 {
			t.Errorf("%q does not sort before %q", a, b)
		}
	}
}
