package rig

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// A child cannot be handed a listening socket, and a port that the kernel picked and got back may be given to anyone
// before the child binds it. So children get ports from below the kernel's own range, which starts at 32768 or later.
const firstPort, lastPort = 20000, 29999

// ports hands out TCP ports. It holds the UDP port of the same number as a lock against other copies of the rig.
type ports struct {
	mu    sync.Mutex
	locks []net.PacketConn
}

// reserve returns a free port, which stays reserved until release.
func (p *ports) reserve() (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, offset := range rand.Perm(lastPort - firstPort + 1) {
		port := strconv.Itoa(firstPort + offset)
		lock, err := net.ListenPacket("udp4", loopback(port))
		if err != nil {
			continue
		}
		probe, err := net.Listen("tcp4", loopback(port))
		if err != nil {
			lock.Close()
			continue
		}
		probe.Close()
		p.locks = append(p.locks, lock)
		return port, nil
	}
	return "", errors.New("no free port on loopback")
}

func (p *ports) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, lock := range p.locks {
		lock.Close()
	}
	p.locks = nil
}

func loopback(port string) string { return net.JoinHostPort("127.0.0.1", port) }
