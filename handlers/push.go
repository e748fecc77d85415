package handlers

type pushEvent struct {
	envelope
	Ref string `json:"ref"`
}

func (e pushEvent) missing() string { return absent("ref", e.Ref) }

// push does not look at the event's list of files, which GitHub cuts short.
func (r *Router) push(e pushEvent) error {
	if e.Ref == "refs/heads/"+e.Repository.DefaultBranch {
		r.To.DefaultBranchPushed(e.repo())
	}
	return nil
}
