package pattern

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp/syntax"
	"slices"
)

const (
	// trigram is the length of the pieces by which a Line knows its text.
	trigram     = 3
	trigramBits = 13
)

// A Line is a line that several patterns are tried on. It knows which trigrams it
// holds, and so turns away, unread, a pattern that needs a literal with another.
// The zero Line is ready for Reset. It is not safe for concurrent use.
type Line struct {
	text []byte
	// seen holds epoch in the slot of each of the text's trigrams.
	seen  [1 << trigramBits]uint8
	epoch uint8
	// indexed says that seen is up to date.
	indexed bool
	// repeating is the pattern that matched last, on this line or on an earlier one.
	repeating *Pattern
}

// Reset makes l stand for text, which must hold no line feed.
func (l *Line) Reset(text []byte) { l.text, l.indexed = text, false }

func (l *Line) index() {
	if l.epoch++; l.epoch == 0 {
		clear(l.seen[:])
		l.epoch++
	}
	l.indexed = true
	text, epoch := l.text, l.epoch
	for ; len(text) >= longGram; text = text[stride:] {
		gram := binary.LittleEndian.Uint64(text) | caseBits
		l.seen[trigramSlot(gram)] = epoch
		l.seen[trigramSlot(gram>>8)] = epoch
		l.seen[trigramSlot(gram>>16)] = epoch
		l.seen[trigramSlot(gram>>24)] = epoch
	}
	for gram, n := gramValue(text), len(text); n >= trigram; gram, n = gram>>8, n-1 {
		l.seen[trigramSlot(gram)] = epoch
	}
}

// Matches reports whether the line contains a match of p.
func (l *Line) Matches(p *Pattern) bool {
	// In a flood one pattern matches line after line, and its guard would be wasted.
	if p != l.repeating {
		if !l.indexed {
			l.index()
		}
		p.guardOnce.Do(func() { p.guard = newGuard(p.needs) })
		if !p.guard.admits(l) {
			return false
		}
	}
	matches := p.Match(l.text)
	if matches {
		l.repeating = p
	} else if p == l.repeating {
		l.repeating = nil
	}
	return matches
}

// trigramSlot hashes the first three bytes of a gram: the shift drops the fourth.
func trigramSlot(gram uint64) uint32 {
	return uint32(gram) * (golden32 << 8 & math.MaxUint32) >> (32 - trigramBits)
}

// A guard is a quick test that every line with a match passes.
type guard struct {
	// oneOfEach lists sets of literals. A match holds one of each set.
	oneOfEach [][]slots
	// marks are punctuation that a match holds, from literals too short for a trigram.
	marks []byte
}

// slots are those of a few trigrams, spread evenly over a literal.
type slots [4]uint16

func newGuard(needs [][]literal) guard {
	var g guard
	for _, set := range needs {
		switch {
		case shortest(set) >= trigram:
			oneOf := make([]slots, len(set))
			for i, l := range set {
				oneOf[i] = slotsOf([]byte(l.text))
			}
			g.oneOfEach = append(g.oneOfEach, oneOf)
		case len(set) == 1:
			for _, b := range []byte(set[0].text) {
				if b > ' ' && !syntax.IsWordChar(rune(b)) && !slices.Contains(g.marks, b) {
					g.marks = append(g.marks, b)
				}
			}
		}
	}
	return g
}

func slotsOf(text []byte) (s slots) {
	for i := range s {
		s[i] = uint16(trigramSlot(gramValue(text[i*(len(text)-trigram)/(len(s)-1):])))
	}
	return s
}

func (g *guard) admits(l *Line) bool {
	has := func(slot uint16) bool { return l.seen[slot%(1<<trigramBits)] == l.epoch }
nextSet:
	for _, oneOf := range g.oneOfEach {
		for i := range oneOf {
			s := &oneOf[i]
			if has(s[1]) && has(s[2]) && has(s[0]) && has(s[3]) {
				continue nextSet
			}
		}
		return false
	}
	return !slices.ContainsFunc(g.marks, func(b byte) bool { return bytes.IndexByte(l.text, b) < 0 })
}
