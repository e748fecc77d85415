package pattern

import (
	"encoding/binary"
	"iter"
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

// spellings returns what text can have in the place of a short gram.
func (g gram) spellings() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		// Any of the free bits may differ: those of case, and a byte past the literal's end.
		var free uint64
		if g.literal.fold {
			free = caseBits & math.MaxUint32
		}
		if g.offset+shortGram > len(g.literal.text) {
			free |= math.MaxUint32 &^ shortKey
		}
		value := load([]byte(g.literal.text[g.offset:]))
		for flipped := free; yield(value^flipped) && flipped != 0; {
			flipped = (flipped - 1) & free
		}
	}
}

// load reads 8 bytes of text, with zeros past its end.
func load(text []byte) uint64 {
	if len(text) < longGram {
		var padded [longGram]byte
		copy(padded[:], text)
		return binary.LittleEndian.Uint64(padded[:])
	}
	return binary.LittleEndian.Uint64(text)
}

// gramValue is load with the case bits set.
func gramValue(text []byte) uint64 { return load(text) | caseBits }

// A census counts how often text reaches each slot of a Filter.
type census struct {
	long  [1 << longBits]uint16
	short [1 << shortBits]uint16
}

func (c *census) add(text []byte) {
	count := func(n *uint16) { *n += min(1, math.MaxUint16-*n) }
	for ; len(text) >= shortGram; text = text[1:] {
		value := load(text)
		count(&c.long[longSlot(value|caseBits)])
		count(&c.short[shortSlot(value)])
	}
}

// appendGrams appends the rarest grams of a literal, one for each place where the
// stride may fall. It also returns the sum of their counts.
func (c *census) appendGrams(grams []gram, l literal, pattern int) ([]gram, int) {
	text, size, step := []byte(l.text), longGram, stride
	if !l.isLong() {
		size, step = shortGram, shortStride
	}
	sum := 0
	for first := range step {
		best, least := first, math.MaxUint16
		for offset := first; offset == first || offset+size <= len(text) && least > 1; offset += step {
			value := load(text[offset:])
			if l.fold || l.isLong() {
				value |= caseBits
			}
			n := int(c.short[shortSlot(value)])
			if l.isLong() {
				n = int(c.long[longSlot(value)])
			}
			if n < least {
				best, least = offset, n
			}
		}
		grams, sum = append(grams, gram{gramValue(text[best:]), best, l, pattern}), sum+least
	}
	return grams, sum
}

func (l literal) isLong() bool { return len(l.text) >= longLiteral }

// chooseGrams picks, for each pattern, the set of literals and the grams of those
// that are rarest in the sample. The literals are themselves a sample of what logs say.
func chooseGrams(patterns []*Pattern, sample []byte) (long, short []gram) {
	c := &census{}
	c.add(sample)
	for _, p := range patterns {
		for _, l := range p.literals {
			c.add([]byte(l.text))
		}
	}
	var best, other []gram
	gramsOf := func(grams []gram, set []literal, pattern int) ([]gram, int) {
		total := 0
		for _, l := range set {
			var n int
			grams, n = c.appendGrams(grams, l, pattern)
			total += n
		}
		return grams, total
	}
	for i, p := range patterns {
		var least int
		best, least = gramsOf(best[:0], p.literals, i)
		for _, set := range p.needs {
			// Small counts are chance, and no reason to give up the longest literals.
			// The very shortest take many slots.
			if len(sample) == 0 || least < commonCount || shortest(set) <= shortGram {
				continue
			}
			var n int
			if other, n = gramsOf(other[:0], set, i); 2*n < least {
				best, other, least = other, best, n
			}
		}
		for _, g := range best {
			if g.literal.isLong() {
				long = append(long, g)
			} else {
				short = append(short, g)
			}
		}
	}
	return long, short
}

// commonCount is the count from which a set of literals is common in a sample.
const commonCount = 32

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
