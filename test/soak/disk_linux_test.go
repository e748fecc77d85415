//go:build soak

package soak

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

var platformFaults = []fault{{"the disk is full", (*soak).fillDisk}}

// fillDisk makes each of the bot's writes to a file fail, which needs no privilege, until it has diagnosed another job.
func (s *soak) fillDisk() {
	var usual unix.Rlimit
	if err := unix.Prlimit(s.bot.PID(), unix.RLIMIT_FSIZE, nil, &usual); err != nil {
		s.site.Complain("read the bot's file size limit: " + err.Error())
	}
	set := func(limit unix.Rlimit) {
		if err := unix.Prlimit(s.bot.PID(), unix.RLIMIT_FSIZE, &limit, nil); err != nil {
			s.site.Complain("set the bot's file size limit: " + err.Error())
		}
	}
	set(unix.Rlimit{Cur: 0, Max: usual.Max})
	defer set(usual)

	before := len(s.failed)
	s.workUntil("another job has failed", func() bool { return len(s.failed) > before })
	pull := s.failed[before]
	s.site.Await(fmt.Sprintf("#%d is diagnosed with a full disk", pull), func() bool {
		return slices.ContainsFunc(s.site.BotComments(pull), func(body string) bool { return strings.Contains(body, evidence(pull)) })
	})
}
