package pattern

import (
	"encoding/binary"
	"math"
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

// gramValue reads 8 bytes of text, with zeros past its end, and sets their case bits.
func gramValue(text []byte) uint64 {
	if len(text) < longGram {
		var padded [longGram]byte
		copy(padded[:], text)
		return binary.LittleEndian.Uint64(padded[:]) | caseBits
	}
	return binary.LittleEndian.Uint64(text) | caseBits
}

// chooseGrams picks the grams of every literal, one for each place where the stride
// may fall. The literals are themselves a sample of what logs say, so it takes the
// grams that are rarest among them.
func chooseGrams(patterns []*Pattern) (long, short []gram) {
	var seen [1 << shortBits]uint16
	count := func(text []byte) *uint16 { return &seen[shortSlot(gramValue(text))] }
	for _, p := range patterns {
		for _, l := range p.literals {
			for text := []byte(l.text); len(text) >= shortGram; text = text[1:] {
				*count(text)++
			}
		}
	}
	for i, p := range patterns {
		for _, l := range p.literals {
			text, grams, size, step := []byte(l.text), &long, longGram, stride
			if len(text) < longLiteral {
				grams, size, step = &short, shortGram, shortStride
			}
			for first := range step {
				best, least := first, math.MaxInt
				for offset := first; offset+size <= len(text); offset += step {
					if n := int(*count(text[offset:])) + int(*count(text[offset+size-shortGram:])); n < least {
						best, least = offset, n
					}
				}
				*grams = append(*grams, gram{gramValue(text[best:]), best, l, i})
			}
		}
	}
	return long, short
}

// A gramTable is a hash table of grams. Those of bucket b are grams[starts[b]:starts[b+1]].
type gramTable struct {
	grams  []gram
	starts []uint32
	// key masks the bytes of a gram that are hashed.
	key   uint64
	shift uint
}

func newGramTable(grams []gram, key uint64) gramTable {
	size := uint(bits.Len(uint(len(grams))) + 2)
	t := gramTable{grams: make([]gram, len(grams)), starts: make([]uint32, 1<<size+1), key: key, shift: 64 - size}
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

func (t *gramTable) hash(value uint64) uint64 { return value & t.key * golden64 >> (t.shift & 63) }

// bucket returns the grams that may have the value.
func (t *gramTable) bucket(value uint64) []gram {
	b := t.hash(value)
	return t.grams[t.starts[b]:t.starts[b+1]]
}
