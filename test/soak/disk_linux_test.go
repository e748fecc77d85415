//go:build soak

package soak

import "golang.org/x/sys/unix"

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

	pull := s.failOne()
	s.site.AwaitComment(pull, evidence(pull))
}
