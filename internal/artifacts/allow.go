package artifacts

import (
	"fmt"
	"slices"
	"strings"
)

// AllowList says which places an Opener may read. The zero value allows none.
type AllowList struct {
	everything bool
	places     []Location
}

// AllowEverything allows any link, local paths and standard input. It is for
// the command line, where the target comes from the user who runs the program.
func AllowEverything() AllowList { return AllowList{everything: true} }

// Allow allows the given places and all that is inside them, and never a local
// file. A place is gs://BUCKET, s3://BUCKET or https://HOST, each with an
// optional path. A bare host stands for https://HOST.
func Allow(places ...string) (AllowList, error) {
	var list AllowList
	for _, place := range places {
		if !strings.Contains(place, "://") && !strings.HasPrefix(place, "/") {
			place = "https://" + place
		}
		link, err := ParseLink(place)
		if err != nil {
			return AllowList{}, err
		}
		list.places = append(list.places, link.Location)
	}
	return list, nil
}

// Allows reports whether loc may be read.
func (a AllowList) Allows(loc Location) bool {
	return a.everything || slices.ContainsFunc(a.places, func(place Location) bool { return place.contains(loc) })
}

func (a AllowList) check(loc Location) error {
	if a.Allows(loc) {
		return nil
	}
	return fmt.Errorf("%s is %w", loc.withoutQuery(), ErrNotAllowed)
}

// allowsSite reports whether the bot may send readers to the given Deck or gcsweb.
func (a AllowList) allowsSite(address string) bool {
	link, err := ParseLink(address)
	return err == nil && a.Allows(link.Location)
}
