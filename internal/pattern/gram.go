package pattern

import (
	"encoding/binary"
	"math/bits"
)

// A gram is a piece of a literal by which a Filter recognizes it.
type gram struct {
	value uint64
	// offset is where the piece starts in the literal.
	offset  int
	literal literal
	pattern int
}

// gramValue reads size bytes of text, with their case bits set and zeros past its end.
func gramValue(text []byte, size int) uint64 {
	if len(text) < longGram {
		var padded [longGram]byte
		copy(padded[:], text)
		text = padded[:]
	}
	value := binary.LittleEndian.Uint64(text) | caseBits
	if size == shortGram {
		return uint64(uint32(value))
	}
	return value
}

// gramAt returns the gram that the lowest of a position's flags stands for.
func (f *Filter) gramAt(text []byte, position int, flags uint32) (table *gramTable, at int, value uint64) {
	if flags&1 != 0 {
		return &f.long, position, gramValue(text[position:], longGram)
	}
	at = min(position+bits.TrailingZeros32(flags)-1, len(text))
	return &f.short, at, gramValue(text[at:], shortGram)
}

// chooseGrams picks the grams of every literal: for a long one, one for each
// place where the stride may fall. The literals are themselves a sample of what
// logs say, so it takes the grams that are rarest among them.
func chooseGrams(patterns []*Pattern) (long, short []gram) {
	var seen [1 << shortBits]uint16
	for _, p := range patterns {
		for _, l := range p.literals {
			text := []byte(l.text)
			for i := range len(text) - shortGram + 1 {
				seen[shortSlot(uint32(gramValue(text[i:], shortGram)))]++
			}
		}
	}
	rarest := func(text []byte, size, first, step int) int {
		best, least := first, int(^uint(0)>>1)
		for offset := first; offset+size <= len(text); offset += step {
			count := 1
			for i := offset; i+shortGram <= offset+size; i += 2 {
				count *= 1 + int(seen[shortSlot(uint32(gramValue(text[i:], shortGram)))])
			}
			if count < least {
				best, least = offset, count
			}
		}
		return best
	}
	for i, p := range patterns {
		for _, l := range p.literals {
			text := []byte(l.text)
			if len(text) < longLiteral {
				offset := rarest(text, shortGram, 0, 1)
				short = append(short, gram{gramValue(text[offset:], shortGram), offset, l, i})
				continue
			}
			for first := range stride {
				offset := rarest(text, longGram, first, stride)
				long = append(long, gram{gramValue(text[offset:], longGram), offset, l, i})
			}
		}
	}
	return long, short
}

// A gramTable is a hash table of grams. Those of bucket b are grams[starts[b]:starts[b+1]].
type gramTable struct {
	grams  []gram
	starts []uint32
	shift  uint
}

func newGramTable(grams []gram) gramTable {
	size := uint(bits.Len(uint(len(grams))) + 2)
	t := gramTable{grams: make([]gram, len(grams)), starts: make([]uint32, 1<<size+1), shift: 64 - size}
	for _, g := range grams {
		t.starts[t.hash(g.value)]++
	}
	for b := 1; b < len(t.starts); b++ {
		t.starts[b] += t.starts[b-1]
	}
	// Each count now marks its bucket's end, and moves to its start as the bucket fills.
	for _, g := range grams {
		b := t.hash(g.value)
		t.starts[b]--
		t.grams[t.starts[b]] = g
	}
	return t
}

func (t *gramTable) hash(value uint64) uint64 { return value * golden64 >> (t.shift & 63) }

// bucket returns the grams that may have the value.
func (t *gramTable) bucket(value uint64) []gram {
	b := t.hash(value)
	return t.grams[t.starts[b]:t.starts[b+1]]
}
